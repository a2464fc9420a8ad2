"""The cache, where bots are unpacked and built. Any of it may be deleted or damaged, even during a run.

Each finished folder has a seal beside it, which lists its files. A folder that does not match its seal is
made again.
"""

import json
import os
import secrets
import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from hashlib import file_digest
from pathlib import Path

from platformdirs import user_cache_path

from referee.inputs.errors import MachineError

SEAL_SUFFIX = ".seal"


def cache_folder() -> Path:
    return Path(os.environ.get("REFEREE_CACHE") or user_cache_path("epervier-arena")).resolve()


@contextmanager
def using_the_cache() -> Iterator[None]:
    """Explains a failure to read or write as the machine's."""
    try:
        yield
    except OSError as error:
        raise MachineError(
            f"{error}. The cache is {cache_folder()}; make room there, or set REFEREE_CACHE to another folder"
        ) from None


@contextmanager
def filling(folder: Path, hash_files: bool = True) -> Iterator[Path]:
    """Yields an empty folder, which becomes `folder` once filled, unless another process was quicker."""
    from filelock import FileLock  # it is slow to import, and most commands add nothing to the cache

    draft = folder.with_name(f"{folder.name}.{secrets.token_hex(4)}.part")
    with using_the_cache():
        draft.mkdir(parents=True)
    try:
        yield draft
        with using_the_cache(), FileLock(cache_folder() / "lock"):
            if not is_intact(folder):
                remove(folder)
                draft.rename(folder)
                seal(folder, hash_files)
    finally:
        remove(draft)


def seal(folder: Path, hash_files: bool) -> None:
    """Note what the folder holds. Without `hash_files` only sizes are noted, which suits a large folder."""
    paths = (Path(parent, name) for parent, _, names in os.walk(folder) for name in names)
    files = {path.relative_to(folder).as_posix(): _fingerprint(path, hash_files) for path in paths}
    draft = _seal_path(folder).with_suffix(f".{secrets.token_hex(4)}.part")
    draft.write_text(json.dumps({"hashed": hash_files, "files": files}))
    draft.replace(_seal_path(folder))


def is_intact(folder: Path) -> bool:
    """Whether each file that the seal lists is still as it was."""
    try:
        noted = json.loads(_seal_path(folder).read_text())
        return folder.is_dir() and all(
            _fingerprint(folder / name, noted["hashed"]) == fingerprint
            for name, fingerprint in noted["files"].items()
        )
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return False


def sealed_at(folder: Path) -> int | None:
    """When the folder was last made. It changes if the folder is deleted and then made again."""
    try:
        return _seal_path(folder).stat().st_mtime_ns
    except OSError:
        return None


def remove(folder: Path) -> None:
    """Delete a folder with its seal, even if a build took away its own permissions."""
    for parent, names, _ in os.walk(folder):
        for path in (Path(parent, name) for name in names):
            if not path.is_symlink():
                with suppress(OSError):
                    path.chmod(0o700)
    with suppress(OSError):
        _seal_path(folder).unlink()
    with suppress(OSError):
        folder.unlink()  # in case a file has taken its place
    shutil.rmtree(folder, ignore_errors=True)


def _seal_path(folder: Path) -> Path:
    return folder.with_name(folder.name + SEAL_SUFFIX)


def _fingerprint(path: Path, hash_file: bool) -> str:
    status = path.lstat()
    if not stat.S_ISREG(status.st_mode):
        return "link"
    fingerprint = f"{status.st_size} {'x' if status.st_mode & stat.S_IXUSR else '-'}"
    if not hash_file:
        return fingerprint
    with path.open("rb") as file:
        return f"{fingerprint} {file_digest(file, 'sha256').hexdigest()[:32]}"
