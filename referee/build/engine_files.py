"""The files that an engine's command and options name, outside any bot's folder."""

import hashlib
import os
import shutil
import tempfile
from collections.abc import Iterable
from pathlib import Path

from referee.inputs.errors import InputError
from referee.translations.message import Message

_GAMES_PATH = os.pathsep.join(["/usr/games", "/usr/local/games"])
"""Debian installs its engines here, and often leaves these folders off the PATH."""


def installed_program(name: str) -> str | None:
    """The word that starts an installed program: its name if it is on the PATH, or else its path."""
    return name if shutil.which(name) else shutil.which(name, path=_GAMES_PATH)


def split_flag(word: str) -> tuple[str, str]:
    """`--config=a.cfg` is a flag and a value. Any other word is a value alone."""
    flag, equals, value = word.partition("=")
    return (flag + equals, value) if flag.startswith("-") and equals else ("", word)


def paths_in(words: Iterable[str]) -> list[Path]:
    """The files and folders that the words name by absolute paths. A word may list several."""
    parts = (part for word in words for part in split_flag(word)[1].split(os.pathsep))
    return [Path(part) for part in parts if os.path.isabs(part) and os.path.exists(part)]  # noqa: PTH110, PTH117


def by_content(word: str) -> str:
    """The word with a file's hash in the place of its path, so that a copy elsewhere is the same engine."""
    flag, value = split_flag(word)
    if not (os.path.isabs(value) and os.path.isfile(value)):  # noqa: PTH113, PTH117
        return word
    try:
        with Path(value).open("rb") as file:
            return flag + hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise InputError(Message("engines.unreadable", path=value, error=str(error.strerror))) from None


def is_own_folder(folder: Path) -> bool:
    """Whether a sandbox may show this folder. One that holds the user's home or work is no engine's own."""
    shared = (Path.home(), Path.cwd(), Path(tempfile.gettempdir()), Path("/tmp"))
    return not any(path.resolve().is_relative_to(folder.resolve()) for path in shared)
