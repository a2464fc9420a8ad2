"""Reads the students of a class list, with all their columns."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import dropwhile, groupby
from pathlib import Path
from typing import NamedTuple

from referee.build.manifest import check_name
from referee.classroom.columns import Column, find_column, group_column, id_columns, listing, name_columns
from referee.classroom.headings import (
    NAMES,
    Meaning,
    is_blank,
    is_email,
    is_no_student,
    is_staff,
    is_title,
    meanings_of,
)
from referee.classroom.people import Person, name_unless_id, plain, platform_numbers
from referee.classroom.sheets import Line, Sheet, read_sheet
from referee.inputs.errors import InputError, Problems, located
from referee.inputs.platforms import MOST_STUDENTS
from referee.inputs.text import count
from referee.inputs.values import fold, quote

_TOKEN = re.compile(r"[0-9a-f]{40}\.[a-z2-7]{32}")
_MOST_SKIPS_SHOWN = 30


class ListChoices(NamedTuple):
    """What the user has said about a list. The rest is worked out from the file."""

    sheet: str | None = None
    heading_row: int | None = None
    """0 means that there are no headings."""
    rows: str | None = None
    name_columns: Sequence[str] = ()
    id_columns: Sequence[str] = ()
    group_column: str | None = None


@dataclass(frozen=True)
class ClassList:
    """The students of a list, and sentences that say how it was read."""

    students: list[Person]
    notices: list[str]
    path: Path
    sheet: Sheet
    layout: "Layout"
    lines: list[Line]
    """The row of each student."""


def read_class_list(path: Path, choices: ListChoices) -> ClassList:
    with located(f"{path}: "):
        sheet = read_sheet(path, choices.sheet)
        heading = _heading(sheet, choices)
        lines, skipped = _lines_below(heading, sheet, choices.rows)
        if not lines:
            raise InputError(f"must hold from 1 to {MOST_STUDENTS:,} names, not 0")
        layout = Layout(heading, lines, choices)
        students, used = _students(layout, lines, skipped, takes_all=choices.rows is not None)
        if not 1 <= len(students) <= MOST_STUDENTS:
            raise InputError(f"must hold from 1 to {MOST_STUDENTS:,} names, not {len(students):,}")
    place = f"{path}, sheet {quote(sheet.name)}" if sheet.name else str(path)
    notices = [
        f"{place}: {count(len(students), 'student')} in {_spans(sorted(used))}, "
        + (f"with the headings in row {heading.number}." if heading else "with no headings."),
        f"The names are from {listing(layout.names)}."
        + (f" Students are told apart by {listing(layout.ids)}." if layout.ids else ""),
        *(f"Left out row {number}: {why}." for number, why in sorted(skipped.items())[:_MOST_SKIPS_SHOWN]),
    ]
    if len(skipped) > _MOST_SKIPS_SHOWN:
        notices.append(f"Left out {count(len(skipped) - _MOST_SKIPS_SHOWN, 'more row')}.")
    return ClassList(students, notices, path, sheet, layout, [line for line in lines if line.number in used])


class Layout:
    """The columns of a list, and what each is used for."""

    def __init__(self, heading: Line | None, lines: Sequence[Line], choices: ListChoices) -> None:
        self.heading = heading or Line(0, [])
        likely = [line for line in lines if not is_no_student(line.filled[0])] or lines
        headings = tuple(
            map(self.heading.cell, range(max(len(line.cells) for line in (self.heading, *lines))))
        )
        self.columns = columns = [
            Column(index, headings[index], meaning, [line.cell(index) for line in likely])
            for index, meaning in enumerate(meanings_of(headings))
        ]
        with located("--name-column: "):
            self.names = [find_column(typed, columns) for typed in choices.name_columns]
        self.names = self.names or name_columns(columns)
        with located("--id-column: "):
            self.ids = [find_column(typed, columns) for typed in choices.id_columns]
        self.ids = self.ids or id_columns(columns)
        with located("--group-column: "):
            typed = choices.group_column
            self.group = find_column(typed, columns) if typed else group_column(columns)
        self._roles = [column for column in columns if column.meaning == Meaning.ROLE]
        self._labels: dict[int, str] = {}
        for column in columns:
            is_secret = column.mostly(_TOKEN.fullmatch)  # the output of `invite` is a class list too
            if column in (*self.names, *self.ids) or (
                (column.heading or any(column.cells)) and not is_secret
            ):
                label = column.heading or ("name" if [column] == self.names else str(column))
                while label in self._labels.values():
                    label = f"{label} ({column.index + 1})"
                self._labels[column.index] = label

    def person(self, line: Line) -> Person:
        """Someone whose name is missing is called by their number, login or email."""
        cells = {own.index: cell for own in self.ids if not is_blank(cell := line.cell(own.index))}
        ids = {self._labels[index]: cell for index, cell in cells.items()}
        spare_names = (
            cells[own.index].lstrip("#") for own in self.ids if own.index in cells and not own.counts_rows
        )
        name = re.sub(r"^\d{1,3}[.)] (?=\D)", "", _joined(line, self.names))
        own_name = "" if all(own in self.ids for own in self.names) else name_unless_id(name, ids)
        columns = {label: line.cell(index) for index, label in self._labels.items()}
        group = _joined(line, [self.group] if self.group else [])
        return Person(name or next(spare_names, ""), columns, ids, own_name, platform_numbers(columns), group)

    def why_no_student(self, line: Line) -> str | None:
        name = _joined(line, self.names)
        name_parts = meanings_of(tuple(line.cell(column.index) for column in self.names))
        if line.filled == self.heading.filled or (len(name_parts) > 1 and set(name_parts) <= set(NAMES)):
            return "it repeats the headings"
        for text in name, line.filled[0]:
            if is_no_student(text) and (text == name or not any(map(str.isalpha, name))):
                return f"{quote(text)} is no student"
        for column in self._roles:
            if is_staff(role := line.cell(column.index)):
                return f"{quote(name)} has the role {quote(role)}"
        # Such as "Printed on 3 May 2027", alone in its row.
        is_alone = len(line.filled) == 1 < len(self.heading.filled)
        if is_alone and _is_remark(line.filled[0]) and not self.names[0].mostly(_has_digit):
            return f"{quote(line.filled[0])} is no student"
        return None


def _students(
    layout: Layout, lines: Sequence[Line], skipped: dict[int, str], takes_all: bool
) -> tuple[list[Person], set[int]]:
    """The students and their rows. The rows that are left out are added to `skipped`."""
    problems, students = Problems(), dict[int, Person]()
    namesakes: dict[str, list[int]] = {}
    for line in lines:
        person = layout.person(line)
        if why := None if takes_all else layout.why_no_student(line):
            skipped[line.number] = why
            continue
        if not person.name:
            skipped[line.number] = "it has no name"
            continue
        with problems.at(f"line {line.number}: "):
            check_name(person.name)
            earlier = namesakes.setdefault(fold(person.name), [])
            twin = next((number for number in earlier if not _are_told_apart(person, students[number])), None)
            if twin is None:
                earlier.append(line.number)
                students[line.number] = person
            elif person.ids and person.ids == students[twin].ids:
                skipped[line.number] = f"{quote(person.name)} is in row {twin} too"
            else:
                raise InputError(
                    f"{quote(person.name)} comes twice, first in line {twin}; "
                    "tell the two apart by a number or an email, in a column that you give with --id-column"
                )
    problems.raise_any()
    return list(students.values()), set(students)


def _are_told_apart(one: Person, other: Person) -> bool:
    return any(plain(other.ids.get(heading, cell)) != plain(cell) for heading, cell in one.ids.items())


def _heading(sheet: Sheet, choices: ListChoices) -> Line | None:
    if choices.heading_row is not None:
        heading = next((line for line in sheet.lines if line.number == choices.heading_row), None)
        if choices.heading_row and not heading:
            raise InputError(f"--heading-row: row {choices.heading_row} is empty")
        return heading
    typed = {fold(name) for name in choices.name_columns if len(name) > 1 and not name.isdecimal()}
    named = (line for line in sheet.lines if typed and typed <= set(map(fold, line.cells)))
    if heading := next(named, None) or sheet.heading:
        return heading
    lines = [line for line in _without_titles(sheet.lines) if not line.is_comment]
    if len(lines) > 1 and not choices.rows and _looks_like_headings(lines[0], lines[1:]):
        return lines[0]
    return None


def _looks_like_headings(first: Line, rest: Sequence[Line]) -> bool:
    """Whether it has a word above a column of numbers or emails."""
    return len(first.filled) > 1 and any(
        cell and not _is_code(cell) and all(_is_code(line.cell(index)) for line in rest)
        for index, cell in enumerate(first.cells)
    )


def _lines_below(heading: Line | None, sheet: Sheet, rows: str | None) -> tuple[list[Line], dict[int, str]]:
    """The rows that may be students, and why others are not."""
    lines = [line for line in sheet.lines if not heading or line.number > heading.number]
    if rows is not None:
        spans = _read_spans(rows)
        return [line for line in lines if any(line.number in span for span in spans)], {}
    # Brightspace puts a # in front of each student's number, and often one at the end of the row.
    is_marked = heading is not None and all(line.cells[0][:1] in ("#", "") for line in lines)
    kept = [
        line
        for line in (lines if heading else _without_titles(lines))
        if not line.is_comment or (len(line.filled) > 1 and (is_marked or line.filled[-1] == "#"))
    ]
    numbers = {line.number for line in kept}
    return kept, {line.number: "it is a title or a comment" for line in lines if line.number not in numbers}


def _without_titles(lines: Sequence[Line]) -> list[Line]:
    return list(dropwhile(lambda line: is_title(line.filled[0]), lines))


def _joined(line: Line, columns: Sequence[Column]) -> str:
    return " ".join(cell for column in columns if not is_blank(cell := line.cell(column.index)))


def _has_digit(cell: str) -> bool:
    return any(map(str.isdigit, cell))


def _is_code(cell: str) -> bool:
    return _has_digit(cell) or is_email(cell)


def _is_remark(cell: str) -> bool:
    return ":" in cell or (" " in cell and _has_digit(cell))


def _read_spans(typed: str) -> list[range]:
    spans = []
    for part in typed.replace(" ", "").split(","):
        if not (found := re.fullmatch(r"(\d{1,7})(-(\d{0,7}))?", part)):
            raise InputError(f"--rows: write them as in 2-30,32, not {quote(typed)}")
        last = int(found[3] or 10**7) if found[2] else int(found[1])
        spans.append(range(int(found[1]), last + 1))
    return spans


def _spans(numbers: Sequence[int]) -> str:
    """The rows as --rows takes them."""
    runs = [[n for _, n in run] for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])]
    text = ",".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
    return f"rows {text}" if len(numbers) > 1 else f"row {text}"
