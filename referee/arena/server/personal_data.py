"""Tells whether a bot's name would show who is in the class."""

import re
from collections.abc import Collection, Sequence
from itertools import chain

from referee.classroom.headings import NAMES, meanings_of
from referee.classroom.people import Person
from referee.inputs.values import fold
from referee.store.entrants import Entrant, ListedEntrant

_LONG_NUMBER = re.compile(r"\d{5,}")
_SHORTEST_FRAGMENT = 4
"""Anything shorter is found inside too many ordinary words."""


class PersonalData:
    """The entrants' names, numbers, logins and emails. They are compared by their letters and digits alone.

    A one-word name by which the organiser invited someone, with no class list, is a public nickname.
    """

    def __init__(self, listed: Sequence[ListedEntrant]) -> None:
        private = [own for own in listed if own.columns or not own.entrant.name.isalpha()]
        self._identifiers = {own.entrant: _identifiers_of(own) for own in private}
        self._name_parts = {own.entrant: _name_parts_of(own) for own in private}

    def has_nickname(self, entrant: Entrant) -> bool:
        return entrant not in self._identifiers

    def shows_owner(self, bot: str, owners: Collection[Entrant]) -> bool:
        """Whether it has any part of an owner's name, or one of their identifiers."""
        names = {word for owner in owners for word in self._name_parts.get(owner, ())}
        fragments = {word for word in names if len(word) >= _SHORTEST_FRAGMENT} | self._of(owners)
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
    return {text for text in chain(in_any_order, cells, numbers) if len(text) >= _SHORTEST_FRAGMENT}


def _name_parts_of(listed: ListedEntrant) -> set[str]:
    cells = zip(listed.columns.values(), meanings_of(tuple(listed.columns)), strict=True)
    names = [listed.entrant.name.partition(" (")[0], *(cell for cell, meaning in cells if meaning in NAMES)]
    return {word for word in _words(" ".join(names)) if len(word) > 1 and not word.isdecimal()}


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W\d_]+|\d+", fold(text))


def _letters(text: str) -> str:
    return "".join(_words(text))
