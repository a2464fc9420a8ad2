"""How likely each hidden piece is to be of each kind, going by what everyone has seen."""

from collections import Counter
from collections.abc import Mapping
from operator import mul

from referee.games.strategie.bots.seat_setup import SeatSetup
from referee.games.strategie.rules.board import SQUARE
from referee.games.strategie.rules.kinds import (
    CAVALIER,
    FLAG,
    MINE,
    OFFICERS,
    SCOUT,
    SNIPER,
    SOLDIER,
    SPY,
    Army,
)
from referee.v1.strategie_pb2 import StrategieView

Odds = dict[str, float]
"""The chance of each kind, for one piece."""
Clues = Mapping[int, Mapping[str, float]]
"""For each piece, by its starting square, how well each kind explains its behaviour. 1 is neutral."""

_POPULARITY = {CAVALIER: 1.0, SCOUT: 0.6, MINE: 0.3, SNIPER: 2.0, SPY: 4.0}
"""For each special, the odds that a player fills one of the places that its army has for that kind."""
_FLAG_FADE = 0.5
"""How much less likely a flag is with each step from the deepest square of its zone."""
_FLAG_BY_SIDES = (2.0, 2.0, 2.0, 1.0, 0.5)
"""How likely a flag is on a square, by the number of sides from which that square can be attacked."""
_FLAG_GUARDED = 2.5
"""How much likelier a flag is when friends started on half of the squares next to it."""
_FLAG_STEPPED = 0.08
"""How much less likely a flag is once the piece has moved."""
_SOLDIER_DEPTH = 0.35
"""How much likelier a soldier is with each step behind the front."""
_OFFICER_FADE = 0.7
"""How much less likely an officer is with each step behind the front."""
_HAS_MOVED = {SOLDIER: 0.5, SNIPER: 0.7, SPY: 0.7, SCOUT: 0.8, CAVALIER: 0.6}
"""How much less likely these are once the piece has moved, since players send their officers first."""
_FITTINGS = 4


def army_odds(setup: SeatSetup, view: StrategieView, seat: int, clues: Clues | None) -> dict[int, Odds]:
    """The odds for each of that seat's pieces, by square, as its opponents can work them out.

    They start from the count of each kind that is still hidden. Unless `clues` is None, they also follow
    from where each piece started, whether it has moved, and the clues about its behaviour.
    """
    pieces = [piece for piece in view.pieces if piece.seat == seat]
    odds = {SQUARE[piece.square]: {piece.kind: 1.0} for piece in pieces if piece.revealed}
    hidden = [piece for piece in pieces if not piece.revealed]
    if not hidden:
        return odds
    seen = Counter([*view.lost[seat - 1].kinds, *(piece.kind for piece in pieces if piece.revealed)])
    possible = set(setup.options.mode.armies[seat - 1].kinds)
    possible -= set.intersection(*[set(piece.ruled_out) for piece in hidden])
    counts = _hidden_counts(setup.options.mode.armies[seat - 1], seen, possible)
    starts = {SQUARE[piece.start] for piece in pieces}
    rows = []
    for piece in hidden:
        weights = counts
        if clues is not None:
            start = SQUARE[piece.start]
            prior, behaviour = _prior(setup, start, piece.most_steps, starts), clues.get(start, {})
            weights = {kind: n * prior[kind] * behaviour.get(kind, 1.0) for kind, n in counts.items()}
        ruled_out = set(piece.ruled_out)
        rows.append([0.0 if kind in ruled_out else weight for kind, weight in weights.items()])
    for piece, row in zip(hidden, _fit_to_counts(rows, list(counts.values())), strict=True):
        chances = {kind: chance for kind, chance in zip(counts, row, strict=True) if chance > 0}
        odds[SQUARE[piece.square]] = chances or {SOLDIER: 1.0}
    return odds


def _prior(setup: SeatSetup, start: int, most_steps: int, starts: set[int]) -> Odds:
    """How well each kind fits where a piece started, and whether it has moved."""
    around = setup.geometry.around[start]
    fits = dict.fromkeys(_POPULARITY, 1.0)
    fits |= dict.fromkeys(OFFICERS, _OFFICER_FADE ** min(setup.steps_from_front[start], 4))
    fits[SOLDIER] = 1 + _SOLDIER_DEPTH * min(setup.steps_from_front[start], 6)
    fits[FLAG] = _FLAG_FADE ** min(setup.steps_from_back[start], 8) * _FLAG_BY_SIDES[len(around)]
    fits[FLAG] *= _FLAG_GUARDED ** (2 * len(starts.intersection(around)) / max(len(around), 1))
    if most_steps:
        fits[FLAG] *= _FLAG_STEPPED
        for kind, fit in _HAS_MOVED.items():
            fits[kind] *= fit
    return fits


def _hidden_counts(army: Army, seen: Counter[str], possible: set[str]) -> Odds:
    """How many of each kind the army may be expected to hide."""
    counts: Odds = {kind: count - seen[kind] for kind, count in army.regulars.items()}
    room = {kind: most - seen[kind] for kind, most in army.most.items() if kind in possible}
    unseen = army.specials - sum(seen[kind] for kind in army.most)
    scale = 1.0
    for _ in range(6):  # finds the scale at which the specials add up to those that are unseen
        chosen = {k: n * scale * _POPULARITY[k] / (1 + scale * _POPULARITY[k]) for k, n in room.items()}
        scale *= unseen / (sum(chosen.values()) or 1)
    return {kind: count for kind, count in (counts | chosen).items() if count > 0}


def _fit_to_counts(rows: list[list[float]], counts: list[float]) -> list[list[float]]:
    """Turn weights into chances by iterative proportional fitting.

    Each row is a piece and each column a kind. It scales the rows to add up to one, and the columns to add
    up to `counts`, in turn.
    """
    scales = [1.0] * len(counts)
    columns = list(zip(*rows, strict=True))
    for _ in range(_FITTINGS):
        shares = [1 / (sum(map(mul, row, scales)) or 1) for row in rows]
        scales = [n / (sum(map(mul, column, shares)) or 1) for n, column in zip(counts, columns, strict=True)]
    scaled = [list(map(mul, row, scales)) for row in rows]
    totals = [sum(row) or 1 for row in scaled]
    return [[weight / total for weight in row] for row, total in zip(scaled, totals, strict=True)]
