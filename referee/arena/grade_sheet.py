"""A table of grades, as CSV and as a workbook."""

import csv
import io
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC

import xlsxwriter

from referee.classroom.headings import NAMES, meaning_of
from referee.inputs.text import printable
from referee.report.exports.tables import Cell, csv_cell
from referee.store.entrants import Version
from referee.tournament.results import Row

_FIGURES = ("rank", "score", "rating", "matches")
_PAYOFFS = ("payoff", "adjusted_payoff")


@dataclass(frozen=True)
class Grade:
    """One student's row."""

    name: str
    columns: Mapping[str, str]
    """The student's row of the class list, if there is one."""
    bot: str | None = None
    version: Version | None = None
    standing: Row | None = None
    note: str = ""
    """Why there is no result, or what else the teacher should know of it."""


@dataclass(frozen=True)
class GradeSheet:
    """A row for every student."""

    source: str
    """What the results are from, such as `final 2`."""
    grades: Sequence[Grade]
    notices: Sequence[str] = ()

    def table(self) -> list[list[Cell]]:
        """The headings, and then the rows."""
        listed = headings_of(grade.columns for grade in self.grades) or ["name"]
        # Someone who is in no list has their name in the list's first column of names.
        for_name = next((heading for heading in listed if meaning_of(heading) in NAMES), listed[0])
        standings = [grade.standing for grade in self.grades if grade.standing]
        payoffs = [name for name in _PAYOFFS if any(getattr(row, name) is not None for row in standings)]
        figures = [*_FIGURES, *payoffs]
        own_headings = ["bot", "version", "submitted_at", *figures, "note", "entrant"]
        rows: list[list[Cell]] = [[*apart_from(own_headings, listed), *own_headings]]
        for grade in self.grades:
            columns = grade.columns or {for_name: grade.name}
            rows.append([*(columns.get(heading) for heading in listed), *_own_cells(grade, figures)])
        return rows

    def to_csv(self) -> str:
        return csv_text(self.table())

    def to_workbook(self) -> bytes:
        table, data = self.table(), io.BytesIO()
        with xlsxwriter.Workbook(data, {"in_memory": True}) as book:
            sheet, bold = book.add_worksheet("Grades"), book.add_format({"bold": True})
            for number, row in enumerate(table):
                for column, cell in enumerate(row):
                    if isinstance(cell, int | float):
                        sheet.write_number(number, column, cell)
                    elif cell:
                        sheet.write_string(number, column, printable(cell), None if number else bold)
            sheet.freeze_panes(1, 0)
            sheet.autofit()
        return data.getvalue()


def headings_of(rows: Iterable[Mapping[str, str]]) -> list[str]:
    return list(dict.fromkeys(heading for row in rows for heading in row))


def apart_from(reserved: Collection[str], headings: Sequence[str]) -> list[str]:
    """A list's headings, changed where the referee has a column of that name."""
    distinct = []
    for heading in headings:
        shown = heading
        while shown in reserved or (shown != heading and shown in headings):
            shown += " (list)"
        distinct.append(shown)
    return distinct


def csv_text(rows: Iterable[Iterable[Cell]]) -> str:
    csv.writer(text := io.StringIO(), lineterminator="\n").writerows(map(csv_cell, row) for row in rows)
    return text.getvalue()


def _own_cells(grade: Grade, figures: Sequence[str]) -> list[Cell]:
    version, row = grade.version, grade.standing
    time = version and version.submitted_at.astimezone(UTC).isoformat(timespec="seconds")
    values = [getattr(row, name) if row else None for name in figures]
    return [grade.bot, version.number if version else None, time or None, *values, grade.note, grade.name]
