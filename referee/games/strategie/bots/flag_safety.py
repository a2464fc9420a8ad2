"""A flag's safety in the long run: the enemy takers that may raid it, and the defenders in their way."""

from collections.abc import Sequence
from functools import cache
from math import exp

from referee.games.strategie.bots.belief_state import BeliefState
from referee.games.strategie.rules.kinds import BEATS, CAVALIER, FLAG, SCOUT, SNIPER, SOLDIER, SPY

_RAID = 20.0
"""The cost of a taker that is two steps from the flag, with nobody to stop it."""
_FADE = 0.78
"""That cost is multiplied by this for each further step."""
_LEAST_RAID = 0.03
"""A raid that costs less than this is ignored."""
_STOPS = 0.7
"""The chance that a defender stops a raider, if it is there in good time and is of the right kind."""
_SNIPER_LEAD = 2
"""A sniper need not come as near as the other takers."""
_SHUT_IN = 0.5
"""The share of the danger that remains while friends stand on every side of the flag."""
_OPEN_SIDE = 0.25
"""The cost of each side of the flag on which no friend stands."""
_ALLY_SHARE = 0.6
"""What an ally's flag counts for. The ally defends it too, and its square may be a guess."""


class FlagDanger:
    """The danger to one flag, and how it changes when a defender moves or a raider is removed."""

    def __init__(self, belief: BeliefState, flag: int, attackers: Sequence[int], share: float = 1.0) -> None:
        self._belief, self._share = belief, share
        self._away = away = belief.geometry.distances(1 << flag)
        self._sides = belief.geometry.around[flag]
        self._raids: list[tuple[int, str, int, float]] = []
        """Each raider's square, kind and distance, and the danger that is left after all defenders."""
        unstopped: dict[tuple[str, int], float] = {}
        for square in attackers:
            for kind in (SOLDIER, SCOUT, SPY, SNIPER):
                steps = max(away[square] - _SNIPER_LEAD * (kind == SNIPER), 2)
                danger = _RAID * belief.odds[square].get(kind, 0.0) * _FADE ** (steps - 2)
                if danger > _LEAST_RAID:
                    if (kind, steps) not in unstopped:
                        unstopped[kind, steps] = self._unstopped(kind, steps)
                    self._raids.append((square, kind, steps, danger * unstopped[kind, steps]))
        self._danger = cache(self._find_danger)

    def cost(self, origin: int = 0, square: int = 0, removed: int = 0) -> float:
        """The danger once the piece from `origin` is on `square`, and `removed` is gone. 0 is no square."""
        belief = self._belief
        open_sides = 0
        for side in self._sides:
            seat = belief.owner.get(side)
            held = side == square or (side != origin and seat and seat not in belief.setup.enemies)
            open_sides += not held
        danger = self._danger(origin, self._away[square] if square else None, removed)
        return self._share * (danger * (1 if open_sides else _SHUT_IN) + _OPEN_SIDE * open_sides)

    def _unstopped(self, kind: str, steps: int) -> float:
        """The chance that such a raider gets past all of the seat's pieces."""
        chance = 1.0
        for square, piece in self._belief.own.items():
            chance *= _gets_past(piece.kind, self._away[square], kind, steps)
        return chance

    def _find_danger(self, origin: int, distance: int | None, removed: int) -> float:
        """The danger of all raids, with the mover's part in stopping them replaced by its new part."""
        mover = self._belief.own[origin].kind if origin else FLAG
        was = self._away.get(origin, 0)
        total = 0.0
        for square, kind, steps, danger in self._raids:
            if square != removed:
                now = 1.0 if distance is None else _gets_past(mover, distance, kind, steps)
                total += danger * now / _gets_past(mover, was, kind, steps)
        return total


def allied_flag_dangers(belief: BeliefState, attackers: Sequence[int]) -> list[FlagDanger]:
    """The danger to each ally's flag, which is taken to stand on its likeliest square."""
    setup, dangers = belief.setup, []
    for ally in setup.options.mode.seats:
        if ally != setup.seat and ally not in setup.enemies:
            chances = {s: odds.get(FLAG, 0.0) for s, odds in belief.odds.items() if belief.owner[s] == ally}
            if any(chances.values()):
                flag = max(chances, key=chances.__getitem__)
                dangers.append(FlagDanger(belief, flag, attackers, _ALLY_SHARE * (1 + chances[flag]) / 2))
    return dangers


@cache
def _gets_past(defender: str, distance: int, raider: str, steps: int) -> float:
    """The chance that a raider gets past a defender, each being so many steps from the flag."""
    if defender != raider and raider not in BEATS.get(defender, ()):
        return 1.0
    lateness = (distance / 2 if defender == CAVALIER else distance) - steps
    return 1 - _STOPS / (1 + exp(lateness / 2))
