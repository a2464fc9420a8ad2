"""The probability of each kind for each hidden Stratégie piece."""

from collections import Counter

from referee.games.strategie.bots.terrain import Terrain
from referee.sdk import MatchStart, Piece, Turn

Odds = dict[str, float]

_FLAG_FADE = 0.6
"""How much less likely a flag is with each step from the most sheltered square of its zone."""
_FLAG_STEPPED = 0.05
_MINE = 0.5
_FITTINGS = 3


class Guesser:
    """An estimator of the hidden pieces' kinds, from the pieces seen so far and from where each started."""

    def __init__(self, match: MatchStart, terrain: Terrain) -> None:
        self._match = match
        self._enemies = terrain.enemies
        self._shelter: dict[str, float] = {}
        for seat, side in enumerate(match.sides, 1):
            hostile = [s for s, zone in terrain.zone_of.items() if zone and match.sides[zone - 1] != side]
            depth = terrain.distances(hostile)
            zone = [square for square, zone in terrain.zone_of.items() if zone == seat]
            deepest = max(depth[square] for square in zone)
            self._shelter |= {square: _FLAG_FADE ** (deepest - depth[square]) for square in zone}

    def weight(self, piece: Piece, kind: str) -> float:
        if kind == "flag":
            return self._shelter[piece.start] * (_FLAG_STEPPED if piece.most_steps else 1)
        return _MINE if kind == "mine" else 1.0

    def odds(self, turn: Turn, pieces: dict[str, Piece]) -> dict[str, Odds]:
        """The chance of each kind, for each square that holds an enemy.

        The chances are calculated and not sampled, because the noise of sampling makes pieces wander.
        """
        view = turn.view.strategie
        ruled_out = {piece.square: set(piece.ruled_out) for piece in view.pieces}
        odds: dict[str, Odds] = {}
        for seat in sorted(self._enemies):
            army = [piece for piece in pieces.values() if piece.seat == seat]
            left = self._left(seat, Counter([*view.lost[seat - 1].kinds, *(piece.kind for piece in army)]))
            hidden = {
                p.square: {k: n * self.weight(p, k) for k, n in left.items() if k not in ruled_out[p.square]}
                for p in army
                if not p.kind
            }
            odds |= {piece.square: {piece.kind: 1.0} for piece in army if piece.kind} | _fit_to_counts(
                hidden, left
            )
        return odds

    def _left(self, seat: int, seen: Counter[str]) -> dict[str, float]:
        """How many of each kind the seat may be expected to hide."""
        options = self._match.options.strategie
        if (options.mode, seat) == ("three", 2):
            seen["flag"] += 1  # the centre army has no flag, so none is left to hide
        left: dict[str, float] = {kind.name: kind.count - seen[kind.name] for kind in options.kinds}
        specials = [kind.name for kind in options.kinds if kind.special]
        chosen = (options.specials - sum(seen[k] for k in specials)) / (sum(left[k] for k in specials) or 1)
        left |= {kind: left[kind] * chosen for kind in specials}
        return {kind: count for kind, count in left.items() if count > 0}


def _fit_to_counts(weights: dict[str, Odds], counts: dict[str, float]) -> dict[str, Odds]:
    """Turn weights into chances by iterative proportional fitting.

    It alternately scales each piece's odds to add up to one, and each kind's total to match its count.
    """
    scale = dict.fromkeys(counts, 1.0)
    for _ in range(_FITTINGS):
        totals = dict.fromkeys(counts, 0.0)
        for square, odds in weights.items():
            whole = sum([weight * scale[kind] for kind, weight in odds.items()])
            weights[square] = odds = {kind: weight * scale[kind] / whole for kind, weight in odds.items()}
            for kind, chance in odds.items():
                totals[kind] += chance
        scale = {kind: counts[kind] / (total or 1) for kind, total in totals.items()}
    return weights
