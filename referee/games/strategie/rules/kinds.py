"""The kinds of pieces, what beats what, and the three armies."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

FLAG, MINE, SOLDIER, SNIPER, SPY, SCOUT, CAVALIER = (
    "flag",
    "mine",
    "soldier",
    "sniper",
    "spy",
    "scout",
    "cavalier",
)
OFFICERS = ("lieutenant", "general1", "general2", "general3", "general4", "general5")
KINDS = (FLAG, SOLDIER, *OFFICERS, CAVALIER, SCOUT, MINE, SNIPER, SPY)

TAKERS = frozenset({SOLDIER, SNIPER, SPY, SCOUT})
"""The kinds that can take a flag."""
ACTIONS = dict.fromkeys(KINDS, 2) | {MINE: 0, FLAG: 1, CAVALIER: 4}
SNIPER_RANGE = 8

BEATS: dict[str, frozenset[str]] = {
    **{
        officer: frozenset({*OFFICERS[:rank], CAVALIER, SCOUT, SNIPER, SOLDIER})
        for rank, officer in enumerate(OFFICERS)
    },
    CAVALIER: frozenset({SCOUT, SNIPER, SOLDIER}),
    SCOUT: frozenset({SPY, SNIPER, SOLDIER}),
    SPY: frozenset({*OFFICERS, CAVALIER, SNIPER}),
    SNIPER: frozenset({SOLDIER}),
    SOLDIER: frozenset({SPY}),
}
"""For each fighting kind, those that it beats, in attack and defence alike."""


@dataclass(frozen=True, eq=False)
class Army:
    """The make-up of an army: a fixed count of each regular kind, and some specials that its seat chooses."""

    regulars: Mapping[str, int]
    specials: int
    most: Mapping[str, int]
    """The specials to choose from, each with its limit."""

    @cached_property
    def size(self) -> int:
        return sum(self.regulars.values()) + self.specials

    @cached_property
    def kinds(self) -> tuple[str, ...]:
        return tuple(kind for kind in KINDS if kind in self.regulars or kind in self.most)

    def missing(self, held: list[str]) -> tuple[str, ...]:
        """The kinds that may still be placed by a seat that has placed those in `held`."""
        kinds = [kind for kind, count in self.regulars.items() if held.count(kind) < count]
        chosen = {kind: held.count(kind) for kind in self.most}
        if sum(chosen.values()) < self.specials:
            kinds += [kind for kind, most in self.most.items() if chosen[kind] < most]
        return tuple(kinds)


def _army(soldiers: int, generals: int, specials: int, common: int, rare: int, flag: bool = True) -> Army:
    regulars = {FLAG: 1} if flag else {}
    regulars |= {SOLDIER: soldiers, OFFICERS[0]: 2} | dict.fromkeys(OFFICERS[1 : generals + 1], 1)
    return Army(regulars, specials, {CAVALIER: common, SCOUT: common, MINE: common, SNIPER: rare, SPY: rare})


FULL = _army(soldiers=12, generals=5, specials=10, common=4, rare=2)
MIDDLE = _army(soldiers=8, generals=3, specials=6, common=3, rare=2)
CENTRE = _army(soldiers=8, generals=3, specials=6, common=3, rare=2, flag=False)
SMALL = _army(soldiers=6, generals=1, specials=5, common=3, rare=1)
