"""Output files that are either whole or as they were."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

SITE = "site"
"""The site's folder inside a results folder."""

_RETRY_WAITS_S = (0.01, 0.05, 0.2, 0.5, 1.0)


class FileInUseError(PermissionError):
    """The error raised when a file cannot be replaced, as on Windows while another program has it open."""


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A path to write to, which takes the place of `path` once it is written."""
    draft = path.with_name(f".{path.name}.part")
    try:
        yield draft
        _replace(draft, path)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def writing(path: Path) -> Iterator[TextIO]:
    with replacing(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        yield file


def write_text(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with writing(path) as file:
        file.write(text)


def _replace(draft: Path, path: Path) -> None:
    """A web server or a virus scanner keeps a file open only for a moment, so this tries several times."""
    for wait_s in _RETRY_WAITS_S:
        try:
            draft.replace(path)
        except PermissionError:
            time.sleep(wait_s)
        else:
            return
    try:
        draft.replace(path)
    except PermissionError as error:
        raise FileInUseError(error.errno, error.strerror, str(path)) from None
