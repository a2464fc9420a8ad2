"""The positions that `openings`, `--from` and `--positions` name: a step of a record, or a file."""

import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from referee.game.contract import Rules
from referee.game.file_formats import FileFormat, formats_of
from referee.game.registry import find_game
from referee.inputs.errors import InputError, located
from referee.inputs.json_files import JSON_FILE_BYTES
from referee.inputs.text import count
from referee.inputs.text_files import read_text
from referee.match.start import Start
from referee.tournament.book import BOOK_BYTES, Book, BookFile, IndexedBook, NamedStart, PositionList, Reading
from referee.tournament.position_files import (
    BEGINNING_LENGTH,
    MOST_POSITIONS,
    REFERENCE,
    PositionReader,
    read_positions,
)


def open_book(typed: str, reading: Reading, notify: Callable[[str], None], base: Path = Path()) -> Book:
    """The positions that `typed` names: `RECORD:STEP`, `FOLDER:ID:STEP`, `BOOK:LINE`, a file or an entry.

    A file's positions that no match can go on from are left out.
    """
    path, formats = base / typed, _formats_of(reading.game)
    if not os.path.isfile(path):  # noqa: PTH113 - `Path.is_file` raises for a name that is too long
        if position := _single_position(typed, formats, reading, base):
            return PositionList([position])
        if os.path.isdir(path):  # noqa: PTH112
            raise InputError(f"{typed}: add a match's id and a step, as in {typed}:ID:57")
    with located(f"{typed}: "):
        file_format = _format_named(path, formats)
        text = read_text(path, BOOK_BYTES if file_format else JSON_FILE_BYTES)
        if file_format := file_format or _format_of_text(text, formats):
            return IndexedBook(BookFile(path, text, file_format, reading), notify)
        if reading.most_plies is not None:
            raise InputError("is a file of positions, which cannot be cut at a number of plies")
        return PositionList(read_positions(path, text, formats, reading, notify))


def read_starts(
    typed: str, options: Mapping[str, object], notify: Callable[[str], None], game: str | None = None
) -> list[NamedStart]:
    """Every position that `typed` names, in the order of its file."""
    book = open_book(typed, Reading(game, options), notify)
    if len(book) > MOST_POSITIONS:
        raise InputError(
            f"{typed}: has more than the limit of {MOST_POSITIONS:,} positions; name one, as in {typed}:57"
        )
    return list(book)


def book_that_fits(
    book: Book, game: str, fits: Callable[[Rules], bool], wanted: str, notify: Callable[[str], None]
) -> Book:
    """As `starts_that_fit`. All the entries of a game's own format are seated alike."""
    fitting = starts_that_fit(book.checked, game, fits, wanted, notify)
    return PositionList(fitting) if isinstance(book, PositionList) else book


def starts_that_fit(
    starts: Sequence[NamedStart],
    game: str,
    fits: Callable[[Rules], bool],
    wanted: str,
    notify: Callable[[str], None],
) -> list[NamedStart]:
    """The positions that are of this game and suit the players. `wanted` says what `fits` asks for."""
    with located("game: "):
        name = find_game(game).name
    of_game = [start for start in starts if start.rules.name == name]
    if not of_game:
        raise InputError(f"that is a position of {starts[0].rules.name}, not of {name}")
    if not (fitting := [start for start in of_game if fits(start.rules)]):
        raise InputError(f"a position {wanted} is needed, and that has {of_game[0].rules.seats} seats")
    if left_out := len(starts) - len(fitting):
        notify(
            f"Left out {count(left_out, 'position')}: only those of {f'{name} {wanted}'.strip()} are used."
        )
    return fitting


def _formats_of(name: str | None) -> list[FileFormat]:
    if name is None:
        return []
    with located("game: "):
        return formats_of(find_game(name))


def _format_named(path: Path, formats: Sequence[FileFormat]) -> FileFormat | None:
    return next((known for known in formats if path.suffix.lower() in known.suffixes), None)


def _format_of_text(text: str, formats: Sequence[FileFormat]) -> FileFormat | None:
    return next((known for known in formats if known.recognises(text[:BEGINNING_LENGTH].lstrip())), None)


def _single_position(
    typed: str, formats: Sequence[FileFormat], reading: Reading, base: Path
) -> NamedStart | None:
    """The position that `typed` points to or spells out. None if it does neither."""
    if reference := REFERENCE.fullmatch(typed):
        path, line = base / reference[1], int(reference[2])
        if not (file_format := _format_named(path, formats)):
            return PositionReader(reading, base).read(typed, typed)
        with located(f"{reference[1]}: "):
            file = BookFile(path, read_text(path, BOOK_BYTES), file_format, reading)
            if entry := next((entry for entry in file.entries() if entry[0] == line), None):
                return file.read(*entry)
            raise InputError(f"no opening begins on line {line}")
    if _format_named(Path(typed), formats) or not (file_format := _format_of_text(typed, formats)):
        return None
    opening = file_format.read_opening(typed.strip(), reading.options, reading.most_plies)
    start = Start(opening.steps, opening.position).named(opening.title or typed)
    start.check(opening.rules)
    return NamedStart(start.name, opening.rules, start)
