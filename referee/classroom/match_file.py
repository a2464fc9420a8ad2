"""The file in which a teacher pairs by hand what could not be matched, and which `--match` reads."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import count
from pathlib import Path

from referee.classroom.headings import letters_of
from referee.classroom.people import Person, describe, plain
from referee.classroom.reading import ClassList
from referee.classroom.sheets import csv_text, read_sheet
from referee.inputs.errors import InputError, Problems, located
from referee.inputs.text import csv_cell
from referee.inputs.values import quote

NOBODY = "nobody"
_HEADINGS = ["submission", "student"]

Pairs = Mapping[Person, Sequence[Person]]
"""For a submission or an entrant, some rows of the class list."""


def read_pairs(path: Path, rows: Sequence[Person], known: Sequence[Person]) -> Pairs:
    """A submission has a line for each of its students. A line whose student is empty says nothing."""
    by_name = {plain(str(name)): own for own in known for name in (own.name, csv_cell(own.name))}
    by_key = _by_key(rows)
    pairs, given, problems = dict[Person, list[Person]](), dict[Person, Person](), Problems()
    with located(f"{path}: "):
        lines = read_sheet(path, None).lines
        if not lines or [cell.casefold() for cell in lines[0].cells[:2]] != _HEADINGS:
            raise InputError('must begin with the headings "submission" and "student"')
        for line in (line for line in lines[1:] if line.cell(1)):
            with problems.at(f"line {line.number}: "):
                if (own := by_name.get(plain(line.cell(0)))) is None:
                    raise InputError(f"there is no submission or entrant {quote(line.cell(0))}")
                members = pairs.setdefault(own, [])
                for row in _students_meant(line.cell(1), by_key):
                    if given.setdefault(row, own) is not own:
                        raise InputError(
                            f"{describe(row)} has {quote(given[row].name)} too; give one to {NOBODY}"
                        )
                    members.append(row)
        problems.raise_any()
    return pairs


def offer_file(class_list: ClassList, by_hand: Pairs, left_over: Pairs) -> str:
    """Write a file that is ready to be filled in, and say how to use it."""
    try:
        path = _write_beside(class_list.path, _pairs_text(by_hand, left_over, class_list.students))
    except OSError as error:
        return f"No file for --match could be written beside {class_list.path}: {error.strerror}."
    return (
        f'Fill in the column "student" of {path}, with {NOBODY} where there is none, and add --match {path}'
    )


def _pairs_text(by_hand: Pairs, left_over: Pairs, rows: Sequence[Person]) -> str:
    """A file with the pairs made so far, and an empty cell for each submission that is left over."""
    by_key, lines = _by_key(rows), [[*_HEADINGS, "could be"]]
    for own, members in by_hand.items():
        lines += ([own.name, key, ""] for key in [_key_of(row, by_key) for row in members] or [NOBODY])
    lines += (
        [own.name, "", " or ".join(_key_of(row, by_key) for row in found)] for own, found in left_over.items()
    )
    return csv_text(lines)


def _write_beside(class_list: Path, text: str) -> Path:
    """Write the file under a name that is free, so that none that the teacher has filled in is lost."""
    data = text.encode("utf-8-sig")
    names = (f"{class_list.stem}-match{f'-{number}' if number > 1 else ''}.csv" for number in count(1))
    path = next(
        path for path in map(class_list.with_name, names) if not path.exists() or path.read_bytes() == data
    )
    path.write_bytes(data)
    return path


def _by_key(rows: Sequence[Person]) -> dict[str, list[Person]]:
    by_key = defaultdict(list)
    for row in rows:
        keys = {plain(key) for key in (row.name, *row.ids.values(), *row.numbers.values())}
        for key in keys | {f"group {letters_of(row.group)}"} - {"group "}:
            by_key[key].append(row)
    return dict(by_key)


def _key_of(row: Person, by_key: Mapping[str, list[Person]]) -> str:
    """What to type for that student."""
    return next((key for key in (row.name, *row.ids.values()) if len(by_key[plain(key)]) == 1), row.name)


def _students_meant(typed: str, by_key: Mapping[str, list[Person]]) -> list[Person]:
    found = by_key.get(plain(typed), [])
    if len(found) > 1:
        raise InputError(
            f"{quote(typed)} could be {' or '.join(map(describe, found[:4]))}; give a number or an email"
        )
    found = found or by_key.get(f"group {letters_of(typed)}", [])
    if not found and typed.casefold() != NOBODY:
        raise InputError(
            f"no student or group of the list is {quote(typed)}; write it as the list does, or {NOBODY}"
        )
    return found
