"""Fills one column of a platform's own CSV file with the marks, and leaves every other byte as it was."""

import codecs
import re
from collections.abc import Mapping
from typing import NamedTuple

from referee.classroom.columns import Column, find_column
from referee.classroom.grade_sheet import NEVER_SUBMITTED, Grade, GradeSheet
from referee.classroom.headings import Meaning, is_blank
from referee.classroom.people import Person, describe
from referee.classroom.reading import ClassList
from referee.inputs.errors import InputError, located
from referee.inputs.platforms import platforms

_NUMBER = re.compile(r"-?\d+(?:([.,])\d+)?")
_ENCODINGS = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be", codecs.BOM_UTF8: "latin-1"}
"""By the file's first bytes. Latin-1 keeps any byte, and in UTF-8 too the separators and quotes are ASCII."""


class Worksheet(NamedTuple):
    """The filled file, and what the teacher should know of it."""

    data: bytes
    notices: list[str]


def fill_column(class_list: ClassList, typed: str, sheet: GradeSheet) -> Worksheet:
    with located("--into: "):
        if sheet.highest_mark is None:
            raise InputError(
                "there are no marks; add a [marks] table to the tournament file, and run it again"
            )
        if sheet.unfinished:
            raise InputError(sheet.unfinished)
        if not class_list.sheet.delimiter:
            raise InputError(
                f"{class_list.path} is a workbook; give the list as CSV, which is what platforms import"
            )
        column = find_column(typed, class_list.layout.columns)
        if column in (*class_list.layout.names, *class_list.layout.ids):
            raise InputError(f"{column} says who the students are; give the column of marks")
        grades = {grade.person: grade for grade in sheet.grades}
        maximum = _maximum(class_list, column, max(grades[row].mark or 0 for row in class_list.students))

    decimal_sign = _decimal_sign(class_list, maximum)
    cells, left, replaced, without_bot = {}, list[Person](), list[Person](), list[Person]()
    for student, line in zip(class_list.students, class_list.lines, strict=True):
        mark, old = grades[student].mark, line.cell(column.index)
        if mark is None or _is_kept(old, grades[student]):
            left.append(student)
            continue
        cells[line.number] = f"{mark:.2f}".replace(".", decimal_sign)
        if not is_blank(old) and _value(old) != round(mark, 2):
            replaced.append(student)
        if grades[student].notes and not grades[student].bot:
            without_bot.append(student)

    notices = [f"Filled {column} for {len(cells):,} of {len(class_list.students):,} students."]
    if _value(maximum) not in (None, sheet.highest_mark):
        notices.append(f"The marks are out of {sheet.highest_mark:g}, and are not scaled to {maximum}.")
    named = {"Left as it was": left, "Replaced an earlier mark": replaced, "No bot plays, so 0": without_bot}
    notices += (f"{what} for: {', '.join(map(describe, own))}" for what, own in named.items() if own)
    return Worksheet(
        with_cells(class_list.sheet.data, class_list.sheet.delimiter, column.index, cells), notices
    )


def with_cells(data: bytes, delimiter: str, column: int, cells: Mapping[int, str]) -> bytes:
    """The CSV file with new cells in that column. They are given by the row's number, counted from 1."""
    start = next((mark for mark in _ENCODINGS if data.startswith(mark)), b"")
    if not start and b"\0" in data:
        raise InputError("--into: the list's encoding cannot be kept; save it as UTF-8")
    encoding, sign = _ENCODINGS.get(start, "latin-1"), re.escape(delimiter)
    field = re.compile(rf'(?P<cell>(?: *"(?:[^"]|"")*+"?)?[^{sign}\r\n]*)(?P<end>{sign}|\r\n|\r|\n|\Z)')
    pieces, row, index = list[str](), 1, 0
    for found in field.finditer(data[len(start) :].decode(encoding)):
        cell, is_last = found["cell"], found["end"] != delimiter
        if row in cells and (index == column or (is_last and index < column)):
            new = f'"{cells[row]}"' if delimiter in cells[row] or cell.startswith('"') else cells[row]
            cell = new if index == column else cell + delimiter * (column - index) + new
        pieces += cell, found["end"]
        row, index = (row + 1, 0) if is_last else (row, index + 1)
    return start + "".join(pieces).encode(encoding)


def _is_kept(old: str, grade: Grade) -> bool:
    """Whether the teacher has decided already: with a word such as `EX`, or on work that is not here."""
    return any(map(str.isalpha, old)) or (NEVER_SUBMITTED in grade.notes and bool(_value(old)))


def _maximum(class_list: ClassList, column: Column, best: float) -> str:
    """The column's highest mark as the file writes it, if it does."""
    for own in class_list.layout.columns:
        if own.meaning == Meaning.MAXIMUM and own.filled:
            if own is column:
                raise InputError(f"{column} is never imported; give the column of marks")
            if any(map(str.isalpha, own.filled[0])):
                raise InputError(
                    "Moodle would skip the marks, since it expects a word of its scale; use points"
                )
            if best > (_value(own.filled[0]) or best):
                raise InputError(
                    f"a mark is {best:g}, and Moodle would skip any above {own.filled[0]}; "
                    "change the assignment's maximum grade, or the points in [marks]"
                )
            return own.filled[0]
    for platform in platforms().values():
        if platform.maximum_in_heading and (found := re.search(platform.maximum_in_heading, column.heading)):
            return found[1]
        for line in class_list.sheet.lines:
            if line.filled[0] == platform.maximum_row:
                if line.cell(column.index).startswith("("):  # "(read only)", in any language
                    raise InputError(f"{column} is never imported; give the column of marks")
                return line.cell(column.index)
    return ""


def _decimal_sign(class_list: ClassList, maximum: str) -> str:
    """That of the file's own numbers, or else a point, which Moodle and Canvas read in any language."""
    cells = [maximum]
    if class_list.sheet.delimiter != ",":  # otherwise "1,500" may well be English
        cells += (cell for line in class_list.lines for cell in line.cells)
    signs = (found[1] for cell in cells if (found := _NUMBER.fullmatch(cell)) and found[1])
    return next(signs, ".")


def _value(cell: str) -> float | None:
    return float(cell.replace(",", ".")) if _NUMBER.fullmatch(cell) else None
