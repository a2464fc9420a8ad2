"""A person as the matcher sees one: a row of a class list, an entrant, or the sender of a submission."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from referee.build.manifest import NAME_LENGTH
from referee.classroom.headings import IDENTIFIERS, Meaning, is_blank, is_email, meanings_of, moodle_number
from referee.inputs.platforms import CANVAS, MOODLE
from referee.inputs.values import fold, quote
from referee.store.entrants import ListedEntrant

_LONGEST_ROW_NUMBER = 3
_LONGEST_ID_IN_NAME = 40
_FORMATTED_NUMBER = re.compile(r"(\d{1,3}(?:[ ,.]\d{3})+|\d+)(?:[.,]0{0,2})?")


@dataclass(frozen=True, eq=False)
class Person:
    """A person, or a group that handed in together."""

    name: str
    columns: Mapping[str, str] = field(default_factory=dict)
    """The row of the class list, by heading."""
    ids: Mapping[str, str] = field(default_factory=dict)
    """The numbers, logins and emails among the columns."""
    own_name: str = ""
    """The name without a number that tells namesakes apart. It is empty if only a key is known."""
    numbers: Mapping[str, str] = field(default_factory=dict)
    """The number that a platform puts in the names of downloaded files, by platform."""
    group: str = ""
    """The row's cell in the column of teams or groups. A group may be a whole tutorial class."""
    may_be: Sequence["Person"] | None = None
    """For a sender whose name can be read in several ways, the rows that those lead to. It matches none."""

    @staticmethod
    def of(listed: ListedEntrant) -> "Person":
        name, columns = listed.entrant.name, listed.columns
        added = re.fullmatch(r"(.*) \((.+)\)", name)
        mark = added[2] if added and added[2] in map(_in_name, columns.values()) else None
        ids = {
            heading: cell
            for (heading, cell), meaning in zip(columns.items(), meanings_of(tuple(columns)), strict=True)
            if not is_blank(cell) and (_is_id(heading, meaning, cell) or _in_name(cell) == mark)
        }
        own_name = added[1] if added and mark else name
        return Person(name, columns, ids, name_unless_id(own_name, ids), platform_numbers(columns))

    @cached_property
    def keys(self) -> set[str]:
        """What no other person has. A short number is no key, since it may only count the rows."""
        cells = [*self.ids.values(), *([] if self.ids or self.numbers else [self.name])]
        keys = {plain(cell) for cell in cells if not is_short_number(cell)}
        return keys | {f"{platform} {number}" for platform, number in self.numbers.items()}


def plain(key: str) -> str:
    """A key as it is compared. Brightspace puts a # in front, and a spreadsheet may format a number."""
    key = key.casefold().removeprefix("#")
    number = _FORMATTED_NUMBER.fullmatch(key)
    return (re.sub(r"\D", "", number[1]).lstrip("0") or "0") if number else key


def is_short_number(cell: str) -> bool:
    number = _FORMATTED_NUMBER.fullmatch(cell)
    return number is not None and len(number[1]) <= _LONGEST_ROW_NUMBER


def name_unless_id(name: str, ids: Mapping[str, str]) -> str:
    """The name, or nothing if it is only one of the person's numbers or emails."""
    is_code = is_email(name) or any(map(str.isdigit, name))
    return "" if is_code and plain(name) in map(plain, ids.values()) else name


def platform_numbers(columns: Mapping[str, str]) -> dict[str, str]:
    numbers = {}
    for cell, meaning in zip(columns.values(), meanings_of(tuple(columns)), strict=True):
        if meaning == Meaning.CANVAS_NUMBER and plain(cell).isdecimal():
            numbers[CANVAS] = plain(cell)
        elif meaning in (Meaning.NUMBER, Meaning.LOGIN, None) and (number := moodle_number(cell)):
            numbers[MOODLE] = number
    return numbers


def describe(person: Person) -> str:
    others = [cell for cell in person.ids.values() if cell not in person.name]
    return quote(person.name) + "".join(f" ({cell})" for cell in others[:1])


def new_names(newcomers: Sequence[Person], everyone: Sequence[Person], taken: Iterable[str]) -> list[str]:
    """A name for each newcomer. One who shares it with someone gets a number or an email added."""
    used, shared = set(map(fold, taken)), Counter(fold(person.name) for person in everyone)
    stems = {name.rpartition("-(")[0] for name in used}
    names = []
    for person in newcomers:
        is_shared = shared[fold(person.name)] > 1 or fold(person.name) in stems
        marks = [*map(_in_name, person.ids.values())]
        choices = [] if is_shared and marks else [person.name]
        choices += (_marked(person.name, mark) for mark in marks)
        name, copies = next((name for name in choices if fold(name) not in used), ""), 1
        while not name or fold(name) in used:
            copies += 1
            name = _marked(person.name, str(copies))
        used.add(fold(name))
        names.append(name)
    return names


def _marked(name: str, mark: str) -> str:
    return f"{name[: NAME_LENGTH - len(mark) - 3].rstrip()} ({mark})"


def _in_name(cell: str) -> str:
    return cell.lstrip("#")[:_LONGEST_ID_IN_NAME]


def _is_id(heading: str, meaning: Meaning | None, cell: str) -> bool:
    is_number = meaning == Meaning.ROW_NUMBER or heading.startswith("column ")
    is_long = len(cell) > _LONGEST_ROW_NUMBER and cell[-_LONGEST_ROW_NUMBER - 1 :].isdecimal()
    return meaning in IDENTIFIERS or is_email(cell) or (is_number and is_long)
