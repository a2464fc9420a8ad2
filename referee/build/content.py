"""The list of the files that make up a bot. Hashing and copying use the same list."""

import os
import shutil
from collections.abc import Iterator
from hashlib import file_digest, sha256
from itertools import islice
from pathlib import Path

from referee.build.ignoring import IGNORE_FILE, IGNORE_FILE_BYTES, VENV_SETTINGS, IgnoreList, is_environment
from referee.inputs.errors import InputError, at_place, located
from referee.inputs.text_files import read_text
from referee.translations.message import Message

MOST_FILES = 10_000
MOST_BYTES = 1 << 30
MOST_DEPTH = 64
_MOST_PATH_BYTES = 1000
_MOST_NAMES = 30_000
"""The most files and folders that are looked at, ignored ones included."""


def names_in(folder: Path) -> list[str]:
    """The sorted names of what a folder holds."""
    try:
        with os.scandir(folder) as entries:
            names = sorted(entry.name for entry in islice(entries, _MOST_NAMES + 1))
    except OSError:
        raise InputError(at_place(folder, Message("files.unreadable"))) from None
    if len(names) > _MOST_NAMES:
        raise _too_many_names(folder)
    return names


def list_files(folder: Path, whole: bool = False) -> list[str]:
    """The bot's files, as sorted paths relative to its folder. With `whole`, no file is ignored."""
    with located(f"{folder / IGNORE_FILE}: "):
        ignored = None if whole else ignore_list(folder)
    files, size = [], 0
    for name in _walk(folder, ignored):
        files.append(name)
        size += (folder / name).stat().st_size
        if not os.access(folder / name, os.R_OK):
            raise InputError(at_place(folder / name, Message("files.unreadable")))
        if len(files) > MOST_FILES or size > MOST_BYTES:
            raise InputError(
                at_place(folder, Message("content.too_large", most=MOST_FILES, most_mb=MOST_BYTES >> 20))
            )
    return sorted(files)


def content_hash(folder: Path, files: list[str]) -> str:
    digest = sha256()
    for name in files:
        with (folder / name).open("rb") as file:
            executable = b"x" if os.fstat(file.fileno()).st_mode & 0o100 else b"-"
            digest.update(os.fsencode(name) + b"\0" + executable + file_digest(file, "sha256").digest())
    return digest.hexdigest()[:32]


def copy_files(folder: Path, files: list[str], target: Path) -> None:
    for name in files:
        (target / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(folder / name, target / name)
        (target / name).chmod(0o755 if (folder / name).stat().st_mode & 0o100 else 0o644)


def ignore_list(folder: Path) -> IgnoreList:
    path = folder / IGNORE_FILE
    text = read_text(path, IGNORE_FILE_BYTES) if path.is_file() else ""
    return IgnoreList(text, is_in_environment=os.path.exists(folder / VENV_SETTINGS))  # noqa: PTH110


def _walk(folder: Path, ignored: IgnoreList | None) -> Iterator[str]:
    prefixes, seen = [""], 0
    while prefixes:
        prefix = prefixes.pop()
        if not os.access(folder / prefix, os.R_OK | os.X_OK):
            raise InputError(at_place(folder / prefix, Message("files.unreadable")))
        if prefix.count("/") > MOST_DEPTH or len(os.fsencode(prefix)) > _MOST_PATH_BYTES:
            raise InputError(
                at_place(folder, Message("content.too_deep", depth=MOST_DEPTH, most_bytes=_MOST_PATH_BYTES))
            )
        names = names_in(folder / prefix)
        if (seen := seen + len(names)) > _MOST_NAMES:
            raise _too_many_names(folder)
        for name in names:
            path = folder / prefix / name
            if ignored and _is_ignored(path, prefix + name, ignored):
                continue
            if path.is_symlink() and not (path.is_file() and path.resolve().is_relative_to(folder.resolve())):
                raise InputError(at_place(path, Message("content.link")))
            if path.is_dir() and not (path / "arena.db").exists():  # results are never part of a bot
                prefixes.append(f"{prefix}{name}/")
            elif path.is_file():
                yield prefix + name


def _is_ignored(path: Path, name: str, ignored: IgnoreList) -> bool:
    if not path.is_dir():
        return bool(ignored.ignores(name))
    verdict = ignored.ignores(name + "/")
    return is_environment(path.name, names_in(path)) if verdict is None else verdict


def _too_many_names(folder: Path) -> InputError:
    return InputError(at_place(folder, Message("content.too_many_names", most=_MOST_NAMES)))
