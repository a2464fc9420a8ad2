"""The rows of a CSV file or a workbook, and which of them holds the headings."""

import csv
import io
import re
from collections.abc import Iterable
from itertools import dropwhile
from pathlib import Path
from typing import NamedTuple

from referee.classroom.headings import NAMES, is_title, meanings_of
from referee.classroom.workbook import is_workbook, read_workbook
from referee.inputs.errors import InputError, located
from referee.inputs.platforms import MOST_STUDENTS, platforms
from referee.inputs.text import Cell, csv_cell
from referee.inputs.text_files import decode, read_bytes, tidy_name
from referee.inputs.values import one_of, quote

_MOST_BYTES = 4 << 20
_MOST_TITLE_ROWS = 40
_MOST_ROWS = 2 * MOST_STUDENTS
_MOST_COLUMNS = 1000


class Line(NamedTuple):
    """A row that is not blank, with the number that a spreadsheet shows for it."""

    number: int
    cells: list[str]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]

    @property
    def is_comment(self) -> bool:
        return self.cells[0].startswith(("#", "`"))


class Sheet(NamedTuple):
    """A sheet of a workbook, or a CSV file, which has no name."""

    name: str
    lines: list[Line]
    delimiter: str = ""
    data: bytes = b""
    """A CSV file's own bytes."""

    @property
    def heading(self) -> Line | None:
        """The row with the most known headings. A title may stand above it."""
        best = max(self.lines[:_MOST_TITLE_ROWS], key=_heading_score, default=None)
        if best is None or not (score := _heading_score(best)):
            return None
        is_first = best == next((line for line in self.lines if not is_title(line.filled[0])), best)
        return best if score > 1 or is_first or best == self.lines[0] else None


def read_sheet(path: Path, wanted: str | None) -> Sheet:
    data = read_bytes(path, _MOST_BYTES)
    if is_workbook(data):
        sheets = {name: rows for name, rows in read_workbook(data).items() if any(map(any, rows))}
        return _choose_sheet(sheets, wanted)
    if wanted is not None:
        raise InputError("is no workbook, so leave out --sheet")
    text = decode(data)
    if re.match(r"\s*(<[!?a-zA-Z]|%PDF|\{\\rtf)", text):
        raise InputError("is neither CSV nor a workbook; open it in a spreadsheet, and save it as CSV")
    text = re.sub(r'\A"?sep=."?\n', "\n", text)
    sheet = max((Sheet("", _csv_lines(text, sign), sign, data) for sign in "\t;,|"), key=_likelihood)
    # A quote that is left open swallows the rest of the file, and with it any row that is added.
    if sheet.lines and _csv_lines(text + "\nend", sheet.delimiter)[-1].number == sheet.lines[-1].number:
        raise InputError(f'line {sheet.lines[-1].number}: a quote (") is opened and never closed')
    return sheet


def csv_text(rows: Iterable[Iterable[Cell]]) -> str:
    csv.writer(text := io.StringIO(), lineterminator="\n").writerows(map(csv_cell, row) for row in rows)
    return text.getvalue()


def _choose_sheet(sheets: dict[str, list[list[str]]], wanted: str | None) -> Sheet:
    if not sheets:
        return Sheet("", [])
    with located("--sheet: "):
        names = [one_of(wanted, sheets)] if wanted is not None else list(sheets)
    found = [Sheet(name, _lines(enumerate(sheets[name], 1))) for name in names]
    found = [
        sheet
        for sheet in found
        if sheet.heading and any(meaning in NAMES for meaning in meanings_of(tuple(sheet.heading.filled)))
    ] or found
    if len(found) > 1:
        listing = ", ".join(quote(sheet.name) for sheet in found)
        raise InputError(f"the students could be on any of the sheets {listing}; choose one with --sheet")
    return found[0]


def _heading_score(line: Line) -> int:
    if line.is_comment and line.cells[0] != "#":
        return 0
    if len(line.filled) == 2 and line.filled[0].endswith(":"):  # as in "Name:;Mrs Lee", above the list
        return 0
    meanings = set(meanings_of(tuple(line.filled)))
    return sum(2 if meaning in NAMES else 1 for meaning in meanings if meaning)


def _likelihood(sheet: Sheet) -> tuple[int, int]:
    """The right separator gives the most known headings or, without any, splits every row."""
    if heading := sheet.heading:
        return _heading_score(heading), 0
    rows = dropwhile(lambda line: is_title(line.filled[0]), sheet.lines)
    return 0, min((len(line.cells) for line in rows if not line.is_comment), default=0)


def _csv_lines(text: str, delimiter: str) -> list[Line]:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    try:
        return _lines(enumerate(reader, 1))
    except csv.Error as error:
        raise InputError(f"line {reader.line_num}: {error}") from None


def _lines(rows: Iterable[tuple[int, list[str]]]) -> list[Line]:
    lines = []
    for number, row in rows:
        if len(row) > _MOST_COLUMNS:
            raise InputError(f"line {number}: has more than the limit of {_MOST_COLUMNS:,} columns")
        if "".join(row).strip():
            lines.append(Line(number, [cell and " ".join(tidy_name(cell).split()) for cell in row]))
        if len(lines) > _MOST_ROWS:
            raise InputError(f"must hold from 1 to {MOST_STUDENTS:,} names, but has over {_MOST_ROWS:,} rows")
    preamble_ends = {platform.starts_after for platform in platforms().values()}
    return lines[next((index for index, line in enumerate(lines, 1) if line.filled[0] in preamble_ends), 0) :]
