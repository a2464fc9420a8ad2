"""Tells which rows of a class list are the people known from elsewhere: entrants, or senders of submissions.

Only whole keys count: a platform's number, a login, an email, a group, or a full name that is unique. Keys
that lead to different people match nobody.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence

from referee.classroom.headings import is_email, letters_of, words_of
from referee.classroom.people import Person, describe, is_short_number, plain
from referee.inputs.platforms import MOODLE

_MOST_SHOWN = 4


class Matching:
    """The pairs that are certain, and the doubts about the rest."""

    def __init__(
        self,
        rows: Sequence[Person],
        known: Sequence[Person],
        by_hand: Mapping[Person, Sequence[Person]] | None = None,
        with_groups: bool = False,
    ) -> None:
        """`by_hand` gives the rows of some of the known. With `with_groups`, any of them may be a group."""
        self.pairs = {row: own for own, members in (by_hand or {}).items() for row in members}
        """The known person or group for each row that has one."""
        self.doubts: dict[Person, str] = {}
        """For each row that could be one of the known, a sentence that says so."""
        self.candidates: dict[Person, list[Person]] = {}
        """The rows that could be each of the known who is left over."""

        known = [own for own in known if own not in (by_hand or {})]
        unclear = {own: own.may_be for own in known if own.may_be is not None}
        known = [own for own in known if own not in unclear]
        groups = _groups_among(known, rows) if with_groups else {}
        self._pair_groups(groups)
        known = [own for own in known if own not in groups]
        self._pair_by_key(Index(rows), Index(known))
        paired = set(self.pairs.values())
        self._pair_by_name(
            Index(row for row in rows if row not in self.pairs),
            Index(own for own in known if own not in paired),
        )
        for own, found in unclear.items():
            self._doubt(own, found, "could be")

    def _pair_groups(self, groups: Mapping[Person, "_Group"]) -> None:
        claims = Counter(row for members, _ in groups.values() for row in members)
        for own, (members, is_sure) in groups.items():
            if is_sure and all(claims[row] == 1 and row not in self.pairs for row in members):
                self.pairs |= dict.fromkeys(members, own)
            else:
                self._doubt(own, members, "may be in the group")

    def _pair_by_key(self, rows: "Index", known: "Index") -> None:
        for own in known.people:
            found = rows.sharing_key(own)
            is_alone = len(found) == 1 and known.sharing_key(found[0]) == [own]
            if is_alone and self._is_free(found[0]) and _keys_agree(found[0], own, rows, known):
                self.pairs[found[0]] = own
            elif found:
                self._doubt(own, found, "has the number or the email of")

    def _pair_by_name(self, rows: "Index", known: "Index") -> None:
        for own in known.people:
            found = rows.could_be(own)
            is_alone = len(found) == 1 and known.could_be(found[0]) == [own]
            if is_alone and self._is_free(found[0]) and own not in self.candidates:
                self.pairs[found[0]] = own
            elif found:
                self._doubt(own, found, "could be", ", and so could another row" if len(found) > 1 else "")

    def _is_free(self, row: Person) -> bool:
        return row not in self.pairs and row not in self.doubts

    def _doubt(self, own: Person, rows: Sequence[Person], relation: str, remark: str = "") -> None:
        self.candidates[own] = list(dict.fromkeys([*self.candidates.get(own, ()), *rows]))[:_MOST_SHOWN]
        for row in rows:
            if self._is_free(row):
                self.doubts[row] = f"{describe(row)} {relation} {describe(own)}{remark}"


class Index:
    """People, by their keys and by their names."""

    def __init__(self, people: Iterable[Person]) -> None:
        self.people = list(people)
        self._by_key, self._by_name = defaultdict(list), defaultdict(list)
        for person in self.people:
            for key in person.keys:
                self._by_key[key].append(person)
            for spelling in _spellings(person):
                self._by_name[spelling].append(person)

    def sharing_key(self, other: Person) -> list[Person]:
        """A key that several have, such as a family's email, leads to nobody."""
        holders = (self._by_key[key] for key in sorted(other.keys))
        return list(dict.fromkeys(found[0] for found in holders if len(found) == 1))

    def named_like(self, other: Person) -> list[Person]:
        found = (own for spelling in sorted(_spellings(other)) for own in self._by_name[spelling])
        return [own for own in dict.fromkeys(found) if _have_same_name(own, other)]

    def could_be(self, other: Person) -> list[Person]:
        """Those of the same name whom no key rules out. A short number only tells namesakes apart."""
        found = [own for own in self.named_like(other) if all(map(is_short_number, _differences(own, other)))]
        return [own for own in found if not _differences(own, other)] or found


def _keys_agree(row: Person, own: Person, rows: Index, known: Index) -> bool:
    """For two who share a key. A name may have been corrected, but not into another person's."""
    if _have_same_name(row, own):
        return True
    if rows.named_like(own) or known.named_like(row) or not all(map(is_short_number, _differences(row, own))):
        return False
    if (
        not row.own_name
        or not own.own_name
        or plain(own.own_name) in row.keys
        or plain(row.own_name) in own.keys
    ):
        return True
    # One number may be the same by chance, in a list from another course or platform.
    shared = row.keys & own.keys
    return any(map(is_email, shared)) or len({key.rpartition(" ")[2] for key in shared}) > 1


def _differences(one: Person, other: Person) -> list[str]:
    """The keys for which the other has something else, on the same platform or under the same heading."""
    found = [
        f"{name} {number}"
        for name, number in one.numbers.items()
        if other.numbers.get(name, number) != number
    ]
    for first, second in (one, other), (other, one):
        cells = {letters_of(heading): cell for heading, cell in second.columns.items() if letters_of(cell)}
        found += (
            own
            for heading, own in first.ids.items()
            if plain(cells.get(letters_of(heading), own)) != plain(own)
        )
    return found


def _spellings(person: Person) -> set[str]:
    """The name's words in any order and, as Canvas writes `leeann` for Ann Lee, run together."""
    words = words_of(person.own_name)
    turned = {"".join(words[start:] + words[:start]) for start in range(len(words))}
    return turned | {" ".join(sorted(words))} if words else set()


def _have_same_name(one: Person, other: Person) -> bool:
    words, other_words = words_of(one.own_name), words_of(other.own_name)
    if not words or not other_words:
        return False
    if one.columns and list(one.columns) == list(other.columns):
        return words == other_words  # within one list, Li Wei and Wei Li are two people
    for first, second in (one, other), (other, one):
        if " " not in first.own_name and letters_of(first.own_name) in _spellings(second):
            return True
    return sorted(words) == sorted(other_words)


_Group = tuple[list[Person], bool]
"""The members of a group, and whether all the keys agree that it is meant."""


def _listed_groups(row: Person) -> list[str]:
    """Moodle's list of participants has all of someone's groups in one cell, under a plural heading."""
    has_several = any(re.fullmatch("groups|groupes|gruppen|grupos", letters_of(own)) for own in row.columns)
    return row.group.split(", ") if has_several else []


def _groups_among(known: Sequence[Person], rows: Sequence[Person]) -> dict[Person, _Group]:
    """The known who have the name of a group."""
    by_name: dict[str, dict[str, list[Person]]] = {}
    for row in rows:
        for group in {row.group, *_listed_groups(row)}:
            by_name.setdefault(letters_of(group), {}).setdefault(group.casefold(), []).append(row)
    by_name.pop("", None)
    index, groups = Index(rows), {}
    for own in known:
        if alike := by_name.get(letters_of(own.own_name)):
            members = [row for group in alike.values() for row in group]
            # Canvas gives one member's number. Moodle gives the group's own, which no list has.
            numbered = [] if MOODLE in own.numbers else index.sharing_key(own)
            is_nobody_else = set(numbered) <= set(members) and index.named_like(own) in ([], members[:1])
            groups[own] = members, len(alike) == 1 and is_nobody_else
    return groups
