"""Tells whether a bot's name would show who is in the class."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import chain

from referee.classroom.headings import NAMES, meanings_of
from referee.classroom.people import Person
from referee.inputs.values import fold
from referee.store.entrants import Entrant, ListedEntrant

_LONG_NUMBER = re.compile(r"\d{5,}")
_SHORTEST_IDENTIFIER = 4
"""Anything shorter is found inside too many of the names that classmates type."""
_SHORTEST_CLUE = 3
"""A false alarm costs little here, since the owner can type the name."""


class PersonalData:
    """The entrants' names, numbers, logins and emails. They are compared by their letters and digits alone.

    A one-word name by which the organiser invited someone, with no class list, is a public nickname.
    """

    def __init__(self, listed: Sequence[ListedEntrant]) -> None:
        private = [own for own in listed if own.columns or not own.entrant.name.isalpha()]
        self._identifiers = {own.entrant: _identifiers_of(own) for own in private}
        self._name_parts = {own.entrant: _name_parts_of(own) for own in private}
        self._clues = {own.entrant: _clues_in_row(own) for own in private}
        self._rows_with_clue = Counter(chain.from_iterable(self._clues.values()))

    def has_nickname(self, entrant: Entrant) -> bool:
        return entrant not in self._identifiers

    def shows_owner(self, bot: str, owners: Collection[Entrant]) -> bool:
        """Whether it has any part of an owner's name, or anything that only an owner's row has."""
        names = {word for owner in owners for word in self._name_parts.get(owner, ())}
        clues = (clue for owner in owners for clue in self._clues.get(owner, ()))
        fragments = {word for word in names if len(word) >= _SHORTEST_CLUE or not _has_capitals(word)}
        fragments |= {clue for clue in clues if self._rows_with_clue[clue] == 1} | self._of(owners)
        return not names.isdisjoint(_words(bot)) or any(part in _letters(bot) for part in fragments)

    def has_part_of_a_name(self, bot: str) -> bool:
        """Whether one of its words is anyone's first name or last name."""
        words = set(_words(bot))
        return any(not words.isdisjoint(parts) for parts in self._name_parts.values())

    def shows_another(self, bot: str, owners: Collection[Entrant]) -> bool:
        """Whether it has the whole name of someone else, or one of their identifiers."""
        letters = _letters(bot)
        for own in sorted(self._of(owners), key=len, reverse=True):  # Martinez does not show Martin
            letters = letters.replace(own, " ")
        return any(identifier in letters for identifier in self._of(self._identifiers))

    def _of(self, entrants: Collection[Entrant]) -> set[str]:
        return set(chain.from_iterable(self._identifiers.get(entrant, ()) for entrant in entrants))


def _identifiers_of(listed: ListedEntrant) -> set[str]:
    name = _words(listed.entrant.name.partition(" (")[0])  # a namesake has a number in brackets
    in_any_order = ("".join(name[first:] + name[:first]) for first in range(len(name)))
    cells = (_letters(cell.partition("@")[0]) for cell in Person.of(listed).ids.values())
    numbers = _LONG_NUMBER.findall(" ".join([listed.entrant.name, *listed.columns.values()]))
    return {text for text in chain(in_any_order, cells, numbers) if len(text) >= _SHORTEST_IDENTIFIER}


def _clues_in_row(listed: ListedEntrant) -> set[str]:
    """Each cell, whatever its heading, and each number in it: `e02201` gives `e02201` and `2201`."""
    cells = [cell.partition("@")[0] for cell in listed.columns.values()]
    numbers = (word.lstrip("0") for cell in cells for word in _words(cell) if word.isdecimal())
    return {clue for clue in chain(map(_letters, cells), numbers) if len(clue) >= _SHORTEST_CLUE}


def _name_parts_of(listed: ListedEntrant) -> set[str]:
    cells = zip(listed.columns.values(), meanings_of(tuple(listed.columns)), strict=True)
    names = [listed.entrant.name.partition(" (")[0], *(cell for cell, meaning in cells if meaning in NAMES)]
    words = (word for word in _words(" ".join(names)) if not word.isdecimal())
    return {word for word in words if len(word) > 1 or not _has_capitals(word)}


def _has_capitals(word: str) -> bool:
    """In a script without them, such as Chinese, a name may be one character, with no space around it."""
    return word.upper() != word.lower()


def _words(text: str) -> list[str]:
    """A capital begins a word too, as in `LiBot`."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text)
    return re.findall(r"[^\W\d_]+|\d+", fold(spaced))


def _letters(text: str) -> str:
    return "".join(_words(text))
