"""The sandbox: an empty root that holds the system's programs and what one launch asks for."""

import os
import shutil
from collections.abc import Collection
from pathlib import Path

from referee.runtime.sandbox.portable import Invocation, Launch
from referee.runtime.sandbox.toolchains import toolchains

_SYSTEM = ("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/nix/store")
_SETTINGS = (
    "alternatives",
    "ld.so.c*",
    "localtime",
    "java*",
    "ssl/certs",
    "ssl/openssl.cnf",
    "crypto-policies",
)
_NETWORK_SETTINGS = (
    "resolv.conf",
    "hosts",
    "nsswitch.conf",
    "pki/ca-trust",
    "pki/tls/certs",
    "pip.conf",
    "npmrc",
)
_SOURCES = (Path("/usr/src"), Path("/usr/local/src"))  # where containers keep their projects
_SCRATCH = "/tmp"

# bwrap would keep standard output open, so a bot that closed it would only seem slow. To avoid that, standard
# output is passed through bwrap as descriptor 3.
_OUTSIDE = ("/bin/sh", "-c", 'exec "$@" 3>&1 1>&2', "sh")
_INSIDE = ("/bin/sh", "-c", 'printf + >&2; exec "$@" 1>&3 3>&-', "sh")


def wrap(launch: Launch, program: str, secrets: Collection[Path]) -> Invocation:
    tools = toolchains(program, building=bool(launch.writable))
    tool_folders = (folder / "bin" if folder in secrets else folder for folder in tools.folders)
    settings = (*_SETTINGS, *(_NETWORK_SETTINGS if launch.network else ()))
    readable = {*map(Path, _SYSTEM), *tool_folders, *launch.readable}
    readable.update(path for pattern in settings for path in Path("/etc").glob(pattern))
    mounts = {path: ["--ro-bind-try", str(path), str(path)] for path in readable}
    mounts |= {path: ["--bind", str(path), str(path)] for path in launch.writable}
    covered = [
        secret
        for secret in {*secrets, *_SOURCES} - mounts.keys()
        if not readable.isdisjoint(secret.parents) and secret.exists()
    ]
    for secret in covered:
        mounts[secret] = (
            ["--tmpfs", str(secret)] if secret.is_dir() else ["--ro-bind", os.devnull, str(secret)]
        )
    size = ("--size", str(launch.limits.file_mb << 20))
    flags = [
        *("--unshare-all", "--unshare-user", "--disable-userns", "--cap-drop", "ALL", "--die-with-parent"),
        *("--hostname", "arena", *(["--share-net"] if launch.network else [])),
        *("--proc", "/proc", "--dev", "/dev", *size, "--tmpfs", "/dev/shm", *size, "--tmpfs", _SCRATCH),
        *(flag for path in sorted(mounts) for flag in mounts[path]),  # a folder, then what lies in it
        *(
            flag
            for path in (*filter(Path.is_dir, covered), "/proc", "/dev", "/")
            for flag in ("--remount-ro", str(path))
        ),
        *("--chdir", str(launch.folder)),
    ]
    # A bot's own variables are set inside, or its LD_PRELOAD would run before there is a sandbox.
    clean = {"PATH": tools.path, "LANG": "C.UTF-8"} | dict.fromkeys(
        ("HOME", "TMPDIR", "REFEREE_SCRATCH"), _SCRATCH
    )
    trusted = {key: value for key, value in launch.environment.items() if key.startswith("REFEREE_")}
    own = [f"{key}={value}" for key, value in launch.environment.items() if key not in trusted]
    command = [
        *_OUTSIDE,
        shutil.which("bwrap") or "bwrap",
        *flags,
        "--",
        *_INSIDE,
        "env",
        *own,
        *launch.command,
    ]
    return Invocation(command, clean | trusted, start_marker=b"+")
