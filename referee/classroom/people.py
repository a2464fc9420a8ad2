"""Tells which students of a list are people that an arena knows already."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from referee.build.manifest import NAME_LENGTH
from referee.classroom.headings import IDENTIFIERS, Meaning, is_email, letters_of, meaning_of, words_of
from referee.inputs.values import fold, quote
from referee.store.entrants import ListedEntrant

_LONGEST_ROW_NUMBER = 3
_LONGEST_ID_IN_NAME = 40


@dataclass(frozen=True, eq=False)
class Person:
    """A row of a class list, or an entrant."""

    name: str
    columns: Mapping[str, str] = field(default_factory=dict)
    ids: Mapping[str, str] = field(default_factory=dict)
    """The numbers, logins and emails among the columns."""
    counted: frozenset[str] = frozenset()
    """The headings of those that may only count the rows."""
    other_name: str = ""
    """For a row, the name that release 0.1.0 read in it. For an entrant, its name without any number."""
    group: str = ""
    """The row's cell in the column of teams or groups. A group may be a whole tutorial class."""

    @staticmethod
    def of(listed: ListedEntrant) -> "Person":
        name, columns = listed.entrant.name, listed.columns
        added = re.fullmatch(r"(.*) \((.+)\)", name)
        mark = added[2] if added and added[2] in map(_in_name, columns.values()) else None
        ids = {
            heading: cell
            for heading, cell in columns.items()
            if cell and (_is_id(heading, cell) or _in_name(cell) == mark)
        }
        counted = frozenset(heading for heading, cell in ids.items() if _is_short_number(cell))
        return Person(name, columns, ids, counted, added[1] if added and mark else name)

    def differs_from(self, other: "Person", ignored: Collection[str] = ()) -> bool:
        """Whether one of its numbers or emails is not the one that the other has under that heading."""
        cells = {letters_of(heading): cell for heading, cell in other.columns.items()}
        return any(
            _plain(cells.get(letters_of(heading)) or cell) != _plain(cell)
            for heading, cell in self.ids.items()
            if heading not in ignored
        )


class Matching:
    """The pairs of a row and a known person that are certain, and the doubts about the rest."""

    def __init__(self, rows: Sequence[Person], known: Sequence[Person]) -> None:
        self.pairs: dict[Person, Person] = {}
        """The known person for each row that has one."""
        self.doubts: dict[Person, str] = {}
        self._rows, self._known = list(rows), list(known)

        self._pair(_emails, _emails, _is_alike)
        self._pair(_long_ids, _long_ids, _is_alike)
        self._pair(_name_with_ids, _known_name_with_ids, lambda row, own: not row.differs_from(own))
        self._pair(_name, _known_names, _may_be, doubt="could be")
        self._pair(_sorted_name, _sorted_known_name, _is_from_another_list, doubt="could be")
        self._pair(_old_name, _known_names, lambda row, own: not own.columns, doubt="could be")
        for row, owners in self._candidates(_long_ids, _long_ids, _shares_a_column).items():
            self.doubts[row] = f"{quote(row.name)} has the number or the email of {quote(owners[0].name)}"

    def _pair(self, row_keys: "_Keys", known_keys: "_Keys", test: "_Test", doubt: str = "") -> None:
        """Pair those who share a key with each other alone."""
        candidates = self._candidates(row_keys, known_keys, test)
        wanted_by = defaultdict(list)
        for row, owners in candidates.items():
            for own in owners:
                wanted_by[own].append(row)
        for row, owners in candidates.items():
            if len(owners) == 1 and len(wanted_by[owners[0]]) == 1:
                self.pairs[row] = owners[0]
            elif doubt:
                names = " or ".join(quote(own.name) for own in owners)
                rivals = "" if len(owners) > 1 else ", and so could another row"
                self.doubts[row] = f"{describe(row)} {doubt} the entrant {names}{rivals}"
        paired = set(self.pairs.values())
        self._rows = [row for row in self._rows if row not in self.pairs and row not in self.doubts]
        self._known = [own for own in self._known if own not in paired]

    def _candidates(
        self, row_keys: "_Keys", known_keys: "_Keys", test: "_Test"
    ) -> dict[Person, list[Person]]:
        index = defaultdict(list)
        for own in self._known:
            for key in known_keys(own):
                index[key].append(own)
        found = {
            row: list(dict.fromkeys(own for key in row_keys(row) for own in index[key] if test(row, own)))
            for row in self._rows
        }
        return {row: owners for row, owners in found.items() if owners}


_Keys = Callable[[Person], Iterable[Hashable]]
_Test = Callable[[Person, Person], bool]


def describe(person: Person) -> str:
    return quote(person.name) + "".join(f" ({cell})" for cell in list(person.ids.values())[:1])


def new_names(newcomers: Sequence[Person], everyone: Sequence[Person], taken: Iterable[str]) -> list[str]:
    """A name for each newcomer. One who shares it with someone gets a number or an email added."""
    used, shared = set(map(fold, taken)), defaultdict[str, int](int)
    for person in everyone:
        shared[fold(person.name)] += 1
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


def _is_id(heading: str, cell: str) -> bool:
    meaning = meaning_of(heading)
    is_number = meaning == Meaning.ROW_NUMBER or heading.startswith("column ")
    is_long = len(cell) > _LONGEST_ROW_NUMBER and cell[-_LONGEST_ROW_NUMBER - 1 :].isdecimal()
    return meaning in IDENTIFIERS or is_email(cell) or (is_number and is_long)


def _plain(cell: str) -> str:
    """A spreadsheet drops a number's leading zeros."""
    return cell.casefold().lstrip("#0")


def _is_short_number(cell: str) -> bool:
    return cell.isdecimal() and len(cell) <= _LONGEST_ROW_NUMBER


def _emails(person: Person) -> list[str]:
    return [_plain(cell) for cell in person.ids.values() if is_email(cell)]


def _long_ids(person: Person) -> list[str]:
    """Those that are neither a row's number, nor a filler such as `-`."""
    cells = person.ids.values()
    return [
        _plain(cell) for cell in cells if not _is_short_number(cell) and letters_of(cell) not in ("", "na")
    ]


def _name(row: Person) -> list[str]:
    return [fold(row.name)]


def _old_name(row: Person) -> list[str]:
    return [] if _is_short_number(row.other_name) else [fold(row.other_name)]


def _known_names(own: Person) -> set[str]:
    return {fold(own.name), fold(own.other_name)}


def _name_with_ids(row: Person) -> list[tuple[str, str]]:
    return [(fold(row.name), _plain(cell)) for cell in row.ids.values()]


def _known_name_with_ids(own: Person) -> list[tuple[str, str]]:
    return [(name, _plain(cell)) for name in _known_names(own) for cell in own.ids.values()]


def _sorted_name(row: Person) -> list[str]:
    return [" ".join(sorted(words_of(row.name)))]


def _sorted_known_name(own: Person) -> list[str]:
    return [" ".join(sorted(words_of(own.other_name)))]


def _may_be(row: Person, own: Person) -> bool:
    return not row.differs_from(own, ignored=row.counted)


def _is_from_another_list(row: Person, own: Person) -> bool:
    """Another export may put the last name first. Within one, Li Wei and Wei Li are two people."""
    return bool(own.columns) and list(row.columns) != list(own.columns) and _may_be(row, own)


def _shares_a_column(row: Person, own: Person) -> bool:
    return any(_plain(own.columns.get(heading, "")) in _long_ids(row) for heading in row.ids)


def _is_alike(row: Person, own: Person) -> bool:
    """For two who share a number or an email: a name may be corrected, but not into another person's."""
    words, known_words = set(words_of(row.name)), set(words_of(own.other_name))
    if words == known_words:
        return True
    was_unnamed = any(_plain(one.name) in _long_ids(one) for one in (row, own))
    if words & known_words:
        shares_number = (set(_long_ids(row)) & set(_long_ids(own))) - set(_emails(row))
        return bool(shares_number) or _may_be(row, own)
    return was_unnamed and _may_be(row, own)
