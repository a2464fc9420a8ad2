"""What the enemy's choices say about its hidden pieces. This is all that `expert` remembers of them."""

from collections import Counter
from collections.abc import Iterator

from referee.games.strategie.expert.ground import mask_of, squares_of
from referee.games.strategie.expert.situation import Situation
from referee.games.strategie.expert.threats import willingness
from referee.games.strategie.rules.board import SQUARE
from referee.games.strategie.rules.kinds import BEATS, CAVALIER

_PASSED_UP = 0.75
"""How strongly an attack that was not made speaks against the kinds that would have liked it."""
_MOST_REPEATS = 2
_WALKS_INTO_DANGER = 0.3
_STAYS_IN_DANGER = 0.6
_FLEES = 1.5
_HUNTS = 1.6
_HUNTING_RANGE = 5
_SHORT_RIDE = 0.65
"""For a cavalier, each time that a piece walks without taking a third step."""
_LEAST_FIT, _MOST_FIT = 0.04, 12.0
"""The enemy may be bluffing, so no behaviour rules a kind out."""


class Habits:
    """Watches the enemy's turns, and keeps for each hidden piece how well each kind fits its behaviour."""

    def __init__(self) -> None:
        self.clues: dict[int, dict[str, float]] = {}
        self._squares: dict[int, int] = {}
        """Where each enemy stood at the seat's last turn, by its starting square."""
        self._repeats: Counter[tuple[int, int, str]] = Counter()

    def watch(self, situation: Situation, busy_seats: set[int]) -> bool:
        """Returns whether anything was learnt. The busy seats attacked, so they had no time for more."""
        before = self._squares
        self._squares = {SQUARE[situation.pieces[square].start]: square for square in situation.enemies}
        learnt = False
        for start, square in self._squares.items():
            if start not in before or len(situation.odds[square]) == 1:
                continue
            if situation.owner[square] in busy_seats:
                continue
            evidence = [
                *self._passed_up(situation, start, before[start], square),
                *self._moved(situation, start, before[start], square),
            ]
            for kind, fit in evidence:
                fits = self.clues.setdefault(start, {})
                fits[kind] = min(max(fits.get(kind, 1.0) * fit, _LEAST_FIT), _MOST_FIT)
                learnt = True
        return learnt

    def _is_news(self, start: int, other: int, about: str) -> bool:
        """Two pieces that face each other for many turns say no more than they did at first."""
        self._repeats[start, other, about] += 1
        return self._repeats[start, other, about] <= _MOST_REPEATS

    def _passed_up(
        self, situation: Situation, start: int, origin: int, square: int
    ) -> Iterator[tuple[str, float]]:
        occupied, own = situation.occupied & ~(1 << square), mask_of(situation.own)
        for kind in situation.odds[square]:
            targets = [
                situation.own[s] for s in squares_of(situation.ground.reach(origin, kind, occupied) & own)
            ]
            if targets:
                appeal, best = max((situation.appeal(situation.owner[square], kind, u), u) for u in targets)
                if appeal > 0 and self._is_news(start, best.start, kind):
                    yield kind, 1 - _PASSED_UP * willingness(appeal)

    def _moved(
        self, situation: Situation, start: int, origin: int, square: int
    ) -> Iterator[tuple[str, float]]:
        """What its move, or its standing still, says in view of the seat's revealed pieces."""
        ground, kinds = situation.ground, [kind for kind in situation.odds[square] if kind in BEATS]
        if origin != square:
            yield CAVALIER, _SHORT_RIDE
        for place, unit in situation.own.items():
            if not unit.revealed or unit.kind not in BEATS:
                continue
            reach = ground.reach(place, unit.kind, situation.occupied)
            prey = [kind for kind in kinds if kind in BEATS[unit.kind]]
            if reach >> square & 1 and self._is_news(start, unit.start, "danger"):
                yield from (
                    (kind, _STAYS_IN_DANGER if origin == square else _WALKS_INTO_DANGER) for kind in prey
                )
            if origin == square:
                continue
            if reach >> origin & 1 and not reach >> square & 1:
                yield from ((kind, _FLEES) for kind in prey)
            away = ground.distances(1 << place)
            if away[square] < min(away[origin], _HUNTING_RANGE + 1):
                yield from ((kind, _HUNTS) for kind in kinds if unit.kind in BEATS[kind])
