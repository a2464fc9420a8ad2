"""A table of grades, as CSV and as a workbook."""

import io
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC

import xlsxwriter

from referee.classroom.headings import NAMES, meanings_of
from referee.classroom.people import Person
from referee.classroom.sheets import csv_text
from referee.inputs.text import Cell, printable
from referee.store.entrants import Version

NEVER_SUBMITTED = "never submitted"
FIGURES = ("rank", "score", "rating", "matches")
PAYOFF_FIGURES = ("payoff", "adjusted_payoff")


@dataclass(frozen=True)
class Grade:
    """One student's row."""

    person: Person
    bot: str | None = None
    version: Version | None = None
    figures: Mapping[str, float | None] = field(default_factory=dict)
    """Its bot's figures in the standings, by name."""
    mark: float | None = None
    """None if the teacher must decide."""
    notes: Sequence[str] = ()
    """Why there is no result, or what else the teacher should know of it."""
    entrant: str = ""
    """The entrant or the submission that a row of a class list was matched with."""


@dataclass(frozen=True)
class GradeSheet:
    """A row for every student."""

    source: str
    """What the results are from, such as `final 2`."""
    grades: Sequence[Grade]
    notices: Sequence[str] = ()
    highest_mark: float | None = None
    """None if the tournament gives no marks."""
    has_invitations: bool = False
    """Whether the grades are of all who were invited, rather than of all who handed something in."""
    has_rank_points: bool = False
    unfinished: str = ""
    """If the marks may still change, why, and what to do about it."""
    own_bots: Sequence[Person] = ()
    """The folders of the bots that count as the organiser's. One may be a latecomer's."""

    def table(self) -> list[list[Cell]]:
        """The headings, and then the rows."""
        listed = tuple(dict.fromkeys(name for grade in self.grades for name in grade.person.columns)) or (
            "name",
        )
        # Someone who is in no list has their name in the list's first column of names.
        named = (
            heading for heading, meaning in zip(listed, meanings_of(listed), strict=True) if meaning in NAMES
        )
        for_name = next(named, listed[0])
        payoffs = [
            name for name in PAYOFF_FIGURES if any(own.figures.get(name) is not None for own in self.grades)
        ]
        marks = [] if self.highest_mark is None else ["mark"]
        own_headings = ["bot", "version", "submitted_at", *FIGURES, *payoffs, *marks, "note", "entrant"]
        rows: list[list[Cell]] = [[*apart_from(own_headings, listed), *own_headings]]
        for grade in self.grades:
            columns, own = grade.person.columns or {for_name: grade.person.name}, _own_cells(grade)
            rows.append([*map(columns.get, listed), *map(own.get, own_headings)])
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


def apart_from(reserved: Collection[str], headings: Sequence[str]) -> list[str]:
    """A list's headings, changed where the referee has a column of that name."""
    distinct = []
    for heading in headings:
        shown = heading
        while shown in reserved or (shown != heading and shown in headings):
            shown += " (list)"
        distinct.append(shown)
    return distinct


def _own_cells(grade: Grade) -> dict[str, Cell]:
    version = grade.version
    return {
        "bot": grade.bot,
        "version": version.number if version else None,
        "submitted_at": version.submitted_at.astimezone(UTC).isoformat(timespec="seconds")
        if version
        else None,
        **grade.figures,
        "mark": grade.mark,
        "note": "; ".join(grade.notes),
        "entrant": grade.entrant or grade.person.name,
    }
