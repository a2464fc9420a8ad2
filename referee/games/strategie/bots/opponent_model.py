"""What the enemy's behaviour says about its hidden pieces.

Each thing that a piece does multiplies the likelihood of some kinds by one of the factors below.
"""

from collections import Counter
from collections.abc import Iterator

from referee.games.strategie.bots.belief_state import BeliefState
from referee.games.strategie.bots.geometry import mask_of, squares_of
from referee.games.strategie.bots.threats import attack_chance
from referee.games.strategie.rules.board import SQUARE
from referee.games.strategie.rules.kinds import BEATS, CAVALIER

_PASSED_UP = 0.75
"""How strongly an attack that was not made speaks against the kinds that would have liked it."""
_MOST_REPEATS = 2
"""How many times the same evidence about the same two pieces is counted."""
_WALKS_INTO_DANGER, _STAYS_IN_DANGER, _FLEES = 0.3, 0.6, 1.5
"""The factors for the kinds that a revealed piece beats, by what a hidden piece does about its reach."""
_HUNTS, _HUNTING_RANGE = 1.6, 5
"""The factor for the kinds that beat a revealed piece, when a hidden piece approaches within that range."""
_SHORT_RIDE = 0.65
"""The factor for a cavalier, each time that a piece walks without taking a third step."""
_LEAST_FIT, _MOST_FIT = 0.04, 12.0
"""The enemy may be bluffing, so no behaviour rules a kind out."""


class OpponentModel:
    """A memory of the enemy's turns: for each hidden piece, how well each kind explains its behaviour."""

    def __init__(self) -> None:
        self.clues: dict[int, dict[str, float]] = {}
        self._squares: dict[int, int] = {}
        """Where each enemy stood at the seat's last turn, by its starting square."""
        self._repeats: Counter[tuple[int, int, str]] = Counter()

    def update(self, belief: BeliefState, seats_that_attacked: set[int]) -> bool:
        """Take in what the enemies did since the seat's last turn. Returns whether anything was learnt.

        A seat that attacked had no turn left for anything else, so its other pieces give nothing away.
        """
        before = self._squares
        self._squares = {SQUARE[belief.pieces[square].start]: square for square in belief.enemies}
        learnt = False
        for start, square in self._squares.items():
            if start not in before or len(belief.odds[square]) == 1:
                continue
            if belief.owner[square] in seats_that_attacked:
                continue
            evidence = [
                *self._passed_up(belief, start, before[start], square),
                *self._moved(belief, start, before[start], square),
            ]
            for kind, fit in evidence:
                fits = self.clues.setdefault(start, {})
                fits[kind] = min(max(fits.get(kind, 1.0) * fit, _LEAST_FIT), _MOST_FIT)
                learnt = True
        return learnt

    def _is_news(self, start: int, other: int, about: str) -> bool:
        """Whether this evidence still counts. A long stand-off says no more than its first turns did."""
        self._repeats[start, other, about] += 1
        return self._repeats[start, other, about] <= _MOST_REPEATS

    def _passed_up(
        self, belief: BeliefState, start: int, origin: int, square: int
    ) -> Iterator[tuple[str, float]]:
        """The evidence against each kind that had a good attack from `origin`, since none was made."""
        occupied, own = belief.occupied & ~(1 << square), mask_of(belief.own)
        for kind in belief.odds[square]:
            targets = [belief.own[s] for s in squares_of(belief.geometry.reach(origin, kind, occupied) & own)]
            if targets:
                enemy_gain, best = max((belief.enemy_gain(belief.owner[square], kind, u), u) for u in targets)
                if enemy_gain > 0 and self._is_news(start, best.start, kind):
                    yield kind, 1 - _PASSED_UP * attack_chance(enemy_gain)

    def _moved(
        self, belief: BeliefState, start: int, origin: int, square: int
    ) -> Iterator[tuple[str, float]]:
        """The evidence from how the piece moved, or stood still, near the seat's revealed pieces."""
        geometry, kinds = belief.geometry, [kind for kind in belief.odds[square] if kind in BEATS]
        if origin != square:
            yield CAVALIER, _SHORT_RIDE
        for place, piece in belief.own.items():
            if not piece.revealed or piece.kind not in BEATS:
                continue
            reach = geometry.reach(place, piece.kind, belief.occupied)
            prey = [kind for kind in kinds if kind in BEATS[piece.kind]]
            if reach >> square & 1 and self._is_news(start, piece.start, "danger"):
                yield from (
                    (kind, _STAYS_IN_DANGER if origin == square else _WALKS_INTO_DANGER) for kind in prey
                )
            if origin == square:
                continue
            if reach >> origin & 1 and not reach >> square & 1:
                yield from ((kind, _FLEES) for kind in prey)
            away = geometry.distances(1 << place)
            if away[square] < min(away[origin], _HUNTING_RANGE + 1):
                yield from ((kind, _HUNTS) for kind in kinds if piece.kind in BEATS[kind])
