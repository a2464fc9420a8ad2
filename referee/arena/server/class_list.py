"""Reads entrants' names from a class list, as a spreadsheet saves it."""

import csv
import io
import re
from pathlib import Path

from referee.build.manifest import check_name
from referee.inputs.errors import InputError, Problems, located
from referee.inputs.text_files import read_text
from referee.inputs.values import fold, quote

Rows = list[tuple[int, list[str]]]
"""The rows that are not blank, each with its line number."""

MOST_NAMES = 5000
_MOST_TITLE_LINES = 10
_MOST_ROWS = 2 * MOST_NAMES
_MOST_COLUMNS = 1000
_NAME_HEADING = re.compile(
    r"((first|given|last|family|full|student|team)-?)?name|surname|student|entrant|team"
    r"|prenom|nom(-de-famille|-complet|-prenom)?|eleve|etudiant|equipe"
)


def read_class_list(path: Path) -> list[str]:
    """The names in the list.

    Columns with a heading such as "first name" or "surname" are joined; if there is no such heading, the
    first column of every line is used.
    """
    with located(f"{path}: "):
        if path.suffix.lower() in (".xlsx", ".xls", ".ods"):
            raise InputError("is a workbook; save the list as CSV")
        rows, columns = _table(read_text(path))
        problems, names = Problems(), {}
        for line, row in rows:
            with problems.at(f"line {line}: "):
                name = check_name(" ".join(" ".join(row[n] for n in columns if n < len(row)).split()))
                if fold(name) in names:
                    raise InputError(f"{quote(name)} comes twice; tell the two apart")
                names[fold(name)] = name
        problems.raise_any()
        if not 1 <= len(names) <= MOST_NAMES:
            raise InputError(f"must hold from 1 to {MOST_NAMES:,} names, not {len(names):,}")
    return list(names.values())


def _table(text: str) -> tuple[Rows, list[int]]:
    """The rows of names, and the columns that hold them. A title may stand above the headings."""
    text = re.sub(r'\A"?sep=."?\n', "\n", text)
    readings = [_rows(text, delimiter) for delimiter in "\t;,"]
    for index in range(_MOST_TITLE_LINES):
        for rows in readings:
            cells = rows[index][1] if index < len(rows) else []
            if columns := [
                number for number, cell in enumerate(cells) if _NAME_HEADING.fullmatch(fold(cell))
            ]:
                return rows[index + 1 :], columns
    return max(readings, key=lambda rows: min((len(row) for _, row in rows), default=0)), [0]


def _rows(text: str, delimiter: str) -> Rows:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    try:
        rows = [
            (reader.line_num, row) for row in reader if "".join(row).strip() and row[0][:1] not in ("#", "`")
        ]
    except csv.Error as error:
        raise InputError(f"line {reader.line_num}: {error}") from None
    if len(rows) > _MOST_ROWS:
        raise InputError(f"must hold from 1 to {MOST_NAMES:,} names, not {len(rows):,}")
    if line := next((line for line, row in rows if len(row) > _MOST_COLUMNS), None):
        raise InputError(f"line {line}: has more than the limit of {_MOST_COLUMNS:,} columns")
    return rows
