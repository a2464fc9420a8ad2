"""Finds the match that a user names: a record's file, or a results folder and an id."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from referee.inputs.errors import InputError, located
from referee.inputs.json_files import JSON_FILE_BYTES
from referee.inputs.text_files import read_text
from referee.match.record import Record
from referee.match.record_file import read_record
from referee.match.replay import MismatchError
from referee.store.opening import open_store


def load_record(path: Path, match_id: str | None = None) -> Record:
    """The record, verified. Raises `InputError` if it cannot be found or does not verify."""
    if not path.is_dir():
        with _must_verify(path):
            return read_record_file(path)
    with open_store(path) as store, _must_verify(path):
        if match_id is None:
            example = next((f", such as {result.id}" for result in store.results()), "")
            raise InputError(f"{path}: add the id of a match from its matches.jsonl{example}")
        return store.find(match_id)


def read_record_file(path: Path) -> Record:
    """Raises `InputError` if the file is no record, and `MismatchError` if it does not verify."""
    with located(f"{path}: "):
        return read_record(read_text(path, JSON_FILE_BYTES))


@contextmanager
def _must_verify(path: Path) -> Iterator[None]:
    try:
        yield
    except MismatchError as mismatch:
        raise InputError(f"{path}: does not verify: {mismatch}") from None
