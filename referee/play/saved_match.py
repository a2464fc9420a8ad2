"""Saves the record of a match that a person has finished."""

from collections.abc import Callable
from itertools import count
from pathlib import Path
from typing import NamedTuple

from referee.match.record import Record
from referee.match.record_file import write_record
from referee.report.files import write_text
from referee.translations.message import library_message


class SavedMatch(NamedTuple):
    """A match's record, and what became of its file."""

    record: Record
    seat: int
    """The person's seat."""
    path: Path
    error: str
    """Why that file could not be written. It is empty if it was."""


def save_match(record: Record, seat: int, folder: Path, notify: Callable[[str], None]) -> SavedMatch:
    path = folder / f"{record.result.id}.json"
    try:
        path = _free_path(path)
        write_text(path, write_record(record))
    except OSError as error:
        reason = library_message(error.strerror or error)
        notify(f"{path} could not be written: {reason}. The page offers it as a download.")
        return SavedMatch(record, seat, path, reason)
    notify(f"The record is {path}. The page offers another match; Ctrl-C ends this.")
    return SavedMatch(record, seat, path, "")


def _free_path(wanted: Path) -> Path:
    """With --seed, a match can have the id of an earlier one, whose record must not be lost."""
    paths = (wanted.with_stem(f"{wanted.stem}-{number}") if number > 1 else wanted for number in count(1))
    return next(path for path in paths if not path.exists())
