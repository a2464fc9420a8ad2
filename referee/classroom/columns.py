"""Which columns of a class list hold the names, and which tell students of one name apart."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

from referee.classroom.headings import (
    IDENTIFIERS,
    NAMES,
    Meaning,
    is_blank,
    is_email,
    letters_of,
    moodle_number,
    words_of,
)
from referee.inputs.errors import InputError
from referee.inputs.values import fold, quote

_MOST_SHOWN = 12
_SHORTEST_NUMBER = 4  # anything shorter, under no telling heading, may be a mark or a row's number
_ADDED = re.compile(r" (\(\d+\)$|\[.*|Points Grade <.*)")
_SOMEONE_ELSE = re.compile("parent|guardian|responsable|eltern|tutor|tuteur|teacher|prof")


@dataclass(frozen=True, eq=False)
class Column:
    """A column, with its cells in the rows below the headings."""

    index: int
    heading: str
    """It is empty if the list gives none."""
    meaning: Meaning | None
    cells: Sequence[str]

    @cached_property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if not is_blank(cell)]

    def mostly(self, test: Callable[[str], object]) -> bool:
        return 2 * sum(1 for cell in self.filled if test(cell)) > len(self.filled)

    @cached_property
    def counts_rows(self) -> bool:
        """Whether it holds 1, 2, 3 and so on, in any order. A later list may number its rows anew."""
        numbers = [int(found[1]) for cell in self.filled if (found := re.fullmatch(r"(\d{1,4})\.?", cell))]
        return 2 * len(numbers) > len(self.filled) and max(numbers) <= 2 * len(self.cells)

    def __str__(self) -> str:
        return quote(self.heading) if self.heading else f"column {self.index + 1}"


def find_column(typed: str, columns: Sequence[Column]) -> Column:
    """The column with that heading, that number, or that letter in a spreadsheet.

    A heading may lack what a platform adds to it, as `Lab 1` does for Canvas's `Lab 1 (204)`.
    """
    found = [column for column in columns if column.heading and fold(column.heading) == fold(typed)]
    found = found or [
        column
        for column in columns
        if letters_of(typed) and letters_of(_ADDED.sub("", column.heading)) == letters_of(typed)
    ]
    if len(found) > 1:
        numbers = " and ".join(str(column.index + 1) for column in found)
        raise InputError(f"{quote(typed)} heads the columns {numbers}; give the number of one")
    if found:
        return found[0]
    for column in columns:
        if typed.upper() in (str(column.index + 1), chr(ord("A") + column.index)):
            return column
    raise InputError(f"there is no column {quote(typed)}; there are {listing(columns)}")


def listing(columns: Sequence[Column]) -> str:
    return ", ".join(map(str, columns[:_MOST_SHOWN])) + (" and more" if len(columns) > _MOST_SHOWN else "")


def is_name_like(cell: str) -> bool:
    return any(letter.isalpha() for letter in cell) and not re.search(r"[\d@]", cell)


def name_columns(columns: Sequence[Column]) -> list[Column]:
    """The columns that are joined to make a name, in the list's order."""
    columns = [column for column in columns if column.filled]
    if not any(column.heading for column in columns):
        chosen = _by_content(columns)
    elif not (chosen := _by_heading(columns)):
        unknown = [column for column in columns if not column.meaning and column.mostly(is_name_like)]
        identifiers = [] if unknown else [column for column in id_columns(columns) if not column.counts_rows]
        chosen = ([column for column in columns if column.mostly(moodle_number)] or identifiers)[:1]
    if not chosen:
        raise InputError(
            f"cannot tell which column holds the names, among {listing(columns)}; give it with --name-column"
        )
    return sorted(chosen, key=lambda column: column.index)


def id_columns(columns: Sequence[Column]) -> list[Column]:
    """The numbers, logins and emails. Those that suit a name best come first."""
    found = [column for column in columns if column.filled and _identifies(column)]
    return sorted(found, key=lambda column: (column.counts_rows, column.mostly(is_email)))


def group_column(columns: Sequence[Column]) -> Column | None:
    """The column of teams, or else that of groups."""
    teams = [column for column in columns if column.filled and column.meaning == Meaning.TEAM]
    groups = [column for column in columns if column.filled and column.meaning == Meaning.GROUP]
    return next(iter(teams + groups), None)


def _identifies(column: Column) -> bool:
    if column.meaning in IDENTIFIERS or (not column.meaning and column.mostly(moodle_number)):
        return True
    if column.mostly(is_email):
        return not _SOMEONE_ELSE.search(fold(column.heading))
    if column.counts_rows:
        return False
    if column.meaning in (Meaning.ROW_NUMBER, Meaning.FULL_NAME) or not column.heading:
        return column.mostly(lambda cell: re.fullmatch(rf"[A-Za-z]{{0,3}}\d{{{_SHORTEST_NUMBER},}}\w?", cell))
    return False


def _by_heading(columns: Sequence[Column]) -> list[Column]:
    named = [column for column in columns if column.meaning in NAMES]
    people = [column for column in named if column.meaning != Meaning.TEAM]
    # "Student" may head the numbers, beside a column of names.
    usable = [column for column in people if column.mostly(is_name_like)] or people or named
    best: dict[Meaning | None, Column] = {}
    for column in usable:
        if column.meaning not in best or len(column.filled) > 2 * len(best[column.meaning].filled):
            best[column.meaning] = column
    first, last, second_last, name, full, team = (best.get(meaning) for meaning in NAMES)
    part, whole = first or last, name or full
    chosen: list[Column | None]
    if first and last:
        chosen = [last] if _contains(last, first) else [first, last, second_last]
    elif part and whole and not _contains(whole, part):
        chosen = [part, whole, second_last]
    else:
        chosen = [full or name or part or team]
    return [column for column in chosen if column]


def _contains(whole: Column, part: Column) -> bool:
    pairs = [(a, b) for a, b in zip(whole.cells, part.cells, strict=True) if a and b]
    return 2 * sum(set(words_of(b)) < set(words_of(a)) for a, b in pairs) > len(pairs)


def _by_content(columns: Sequence[Column]) -> list[Column]:
    """Without headings: the first column of text, and the next too if each holds half of a name."""
    others = [column for column in columns if not column.counts_rows]
    identifiers = id_columns(others)
    texts = [
        column
        for column in others
        if column not in identifiers and column.mostly(lambda cell: any(map(str.isalpha, cell)))
    ]
    if not texts or (others[0] in identifiers and not _is_varied(texts[0])):
        return identifiers[:1]
    first, *rest = texts
    if rest and rest[0].index == first.index + 1 and _is_varied(rest[0]):
        halves = [first, rest[0]]
        if all(half.mostly(_is_one_name) for half in halves):
            return halves
    return [first]


def _is_one_name(cell: str) -> bool:
    return is_name_like(cell) and len(cell) > 1 and " " not in cell and not cell.islower()


def _is_varied(column: Column) -> bool:
    """Names differ from row to row, and classes do not."""
    return 2 * len(set(column.filled)) > len(column.cells)
