"""Keeps the cache within its size limit, by deleting what was used least recently and is not in use."""

import json
import os
import secrets
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import psutil

from referee.build.cache import cache_folder, remove
from referee.inputs.errors import InputError
from referee.inputs.values import quote

DEFAULT_LIMIT_MB = 4096

# The folders that can be deleted one by one. One that is still being filled goes by the same rules.
_ENTRIES = ("builds/*/*", "homes/*/*/*", "unzipped/*", "revisions/*", "shipped/*")


class CacheUser:
    """One process's claim on the folders of the cache that it needs. No process prunes those."""

    def __init__(self) -> None:
        self.has_added = False
        """Whether it has put something into the cache since it last pruned."""
        self._in_use: set[Path] = set()
        self._claim = cache_folder() / "in-use" / f"{secrets.token_hex(8)}.json"

    def use(self, *folders: Path) -> None:
        """Add to the claim. A folder's claim covers all that is inside it."""
        self.use_only(self._in_use.union(folders))

    def use_only(self, folders: Iterable[Path]) -> None:
        self._in_use = set(folders)
        claim = {"pid": os.getpid(), "folders": [*map(str, self._in_use)]}
        with suppress(OSError):  # a cache that cannot be written cannot be pruned either
            self._claim.parent.mkdir(parents=True, exist_ok=True)
            self._claim.write_text(json.dumps(claim))
        for folder in self._in_use:
            with suppress(OSError):
                os.utime(folder)

    def close(self) -> None:
        with suppress(OSError):
            self._claim.unlink()

    def prune(self) -> None:
        """Delete the oldest folders until the cache fits its limit, or only folders in use are left."""
        self.has_added = False
        entries = {
            path: folder_size(path)
            for pattern in _ENTRIES
            for path in cache_folder().glob(pattern)
            if path.is_dir()
        }
        excess = sum(entries.values()) - (cache_limit_mb() << 20)
        in_use = _claimed_folders() if excess > 0 else set()
        for path in sorted(entries, key=_last_used):
            if excess <= 0:
                return
            if in_use.isdisjoint([path, *path.parents]) and not _is_being_filled(path):
                remove(path)
                excess -= entries[path]


def discard(folder: Path) -> None:
    """Delete a folder that this process has no more use for, unless some process has a claim on it."""
    if _claimed_folders().isdisjoint([folder, *folder.parents]):
        remove(folder)


def cache_limit_mb() -> int:
    text = os.environ.get("REFEREE_CACHE_MB") or str(DEFAULT_LIMIT_MB)
    if not (text.isascii() and text.isdigit()):
        raise InputError(f"REFEREE_CACHE_MB: must be a whole number of megabytes, not {quote(text)}")
    return int(text)


def _claimed_folders() -> set[Path]:
    folders: set[Path] = set()
    for path in (cache_folder() / "in-use").glob("*.json"):
        with suppress(OSError, ValueError, LookupError, TypeError):
            claim = json.loads(path.read_text())
            if psutil.pid_exists(claim["pid"]):
                folders.update(map(Path, claim["folders"]))
            else:
                path.unlink()
    return folders


def _is_being_filled(path: Path) -> bool:
    """A draft that is an hour old was left by a process that died."""
    return path.suffix == ".part" and _last_used(path) > time.time() - 3600


def _last_used(path: Path) -> float:
    try:
        return path.stat().st_mtime
    except OSError:
        return 0


def folder_size(folder: Path) -> int:
    size = 0
    for parent, _, names in os.walk(folder):
        for name in names:
            with suppress(OSError):
                size += Path(parent, name).lstat().st_size
    return size
