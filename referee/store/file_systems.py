"""What the disk under a results folder allows SQLite to do."""

import os
from pathlib import Path

import psutil

_NETWORK_TYPES = (
    "nfs",
    "cifs",
    "smb",
    "afp",
    "afs",
    "9p",
    "ceph",
    "glusterfs",
    "lustre",
    "sshfs",
    "davfs",
    "vboxsf",
)


def is_read_only(database: Path) -> bool:
    """SQLite writes files beside a database even to read it, so the folder matters as much as the file."""
    return not (os.access(database.parent, os.W_OK) and os.access(database, os.W_OK))


def is_on_network(folder: Path) -> bool:
    """SQLite's write-ahead log needs shared memory, which a folder on another machine cannot give."""
    path = folder.resolve()
    if path.drive.startswith("\\\\"):  # a share, on Windows
        return True
    mounts = [mount for mount in psutil.disk_partitions(all=True) if path.is_relative_to(mount.mountpoint)]
    # Of several mounts on one folder, the last is the one that is seen.
    mount = max(reversed(mounts), key=lambda mount: len(mount.mountpoint), default=None)
    if mount is None:
        return False
    return mount.fstype.removeprefix("fuse.").startswith(_NETWORK_TYPES) or "remote" in mount.opts.split(",")
