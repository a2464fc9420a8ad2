"""Entrants' names from a class list, as a spreadsheet saves it."""

import csv
import io
import re
from pathlib import Path

from referee.inputs.errors import InputError, Problems, located
from referee.inputs.text_files import read_text
from referee.inputs.values import fold, quote
from referee.players.building.manifest import check_name

MOST_NAMES = 5000
_NAME_HEADING = re.compile(
    r"((first|given|last|family|full|student|team)-?)?name|surname|student|entrant|team"
    r"|prenom|nom(-de-famille|-complet|-prenom)?|eleve|etudiant|equipe"
)


def read_class_list(path: Path) -> list[str]:
    """The columns that are headed as names, joined. With no such heading, the first column of every line."""
    with located(f"{path}: "):
        if path.suffix.lower() in (".xlsx", ".xls", ".ods"):
            raise InputError("is a workbook; save the list as CSV")
        rows = _rows(read_text(path))
        columns = [
            n for n, cell in enumerate(rows[0][1] if rows else []) if _NAME_HEADING.fullmatch(fold(cell))
        ]
        problems, names = Problems(), {}
        for line, row in rows[bool(columns) :]:
            with problems.at(f"line {line}: "):
                name = check_name(" ".join(" ".join(row[n] for n in columns or [0] if n < len(row)).split()))
                if fold(name) in names:
                    raise InputError(f"{quote(name)} comes twice; tell the two apart")
                names[fold(name)] = name
        problems.raise_any()
        if not 1 <= len(names) <= MOST_NAMES:
            raise InputError(f"must hold from 1 to {MOST_NAMES:,} names, not {len(names):,}")
    return list(names.values())


def _rows(text: str) -> list[tuple[int, list[str]]]:
    """Those that are not blank, each with its line's number."""
    if declared := re.match(r'"?sep=(.)"?\n', text):
        delimiter, text = declared[1], text[declared.end() - 1 :]
    else:
        first = next((line for line in text.split("\n") if line.strip()), "")
        delimiter = max("\t;,", key=re.sub(r'"[^"]*"', "", first).count)
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    try:
        return [
            (reader.line_num, row) for row in reader if "".join(row).strip() and not row[0].startswith("#")
        ]
    except csv.Error as error:
        raise InputError(f"line {reader.line_num}: {error}") from None
