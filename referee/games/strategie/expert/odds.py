"""How likely each hidden piece is to be of each kind, going by what everyone has seen."""

from collections import Counter
from collections.abc import Mapping
from operator import mul

from referee.games.strategie.expert.setting import Setting
from referee.games.strategie.rules.board import SQUARE
from referee.games.strategie.rules.kinds import CAVALIER, FLAG, MINE, SCOUT, SNIPER, SOLDIER, SPY, Army
from referee.v1.strategie_pb2 import StrategieView

Odds = dict[str, float]
Clues = Mapping[int, Mapping[str, float]]
"""For a piece, named by its starting square, how well each kind fits the way it has behaved. 1 is neutral."""

_POPULARITY = {CAVALIER: 1.0, SCOUT: 0.6, MINE: 0.3, SNIPER: 2.0, SPY: 4.0}
"""How readily a player is thought to fill each free place for such a special."""
_FLAG_FADE = 0.5
"""How much less likely a flag is with each step from the most sheltered square of its zone."""
_FLAG_BY_SIDES = (2.0, 2.0, 2.0, 1.0, 0.5)
"""By the number of sides from which its square can be attacked."""
_FLAG_GUARDED = 2.5
_FLAG_STEPPED = 0.08
_SOLDIER_DEPTH = 0.35
"""How much likelier a soldier is with each step behind the front."""
_OFFICER_FADE = 0.7
_HAS_MOVED = {SOLDIER: 0.5, SNIPER: 0.7, SPY: 0.7, SCOUT: 0.8, CAVALIER: 0.6}
"""Officers go out first. A cavalier that moves soon gives itself away with a third step."""
_FITTINGS = 4


def army_odds(setting: Setting, view: StrategieView, seat: int, clues: Clues) -> dict[int, Odds]:
    """The odds for each of that seat's pieces, by square, as its opponents can work them out."""
    pieces = [piece for piece in view.pieces if piece.seat == seat]
    odds = {SQUARE[piece.square]: {piece.kind: 1.0} for piece in pieces if piece.revealed}
    hidden = [piece for piece in pieces if not piece.revealed]
    if not hidden:
        return odds
    seen = Counter([*view.lost[seat - 1].kinds, *(piece.kind for piece in pieces if piece.revealed)])
    possible = set(setting.options.mode.armies[seat - 1].kinds)
    possible -= set.intersection(*[set(piece.ruled_out) for piece in hidden])
    counts = _hidden_counts(setting.options.mode.armies[seat - 1], seen, possible)
    starts = {SQUARE[piece.start] for piece in pieces}
    rows = []
    for piece in hidden:
        start, ruled_out = SQUARE[piece.start], set(piece.ruled_out)
        fits = _first_impression(setting, start, piece.most_steps, starts)
        officer, behaviour = _OFFICER_FADE ** min(setting.depth[start], 4), clues.get(start, {})
        rows.append(
            [
                0.0 if kind in ruled_out else count * fits.get(kind, officer) * behaviour.get(kind, 1.0)
                for kind, count in counts.items()
            ]
        )
    for piece, row in zip(hidden, _fitted(rows, list(counts.values())), strict=True):
        chances = {kind: chance for kind, chance in zip(counts, row, strict=True) if chance > 0}
        odds[SQUARE[piece.square]] = chances or {SOLDIER: 1.0}
    return odds


def _first_impression(setting: Setting, start: int, most_steps: int, starts: set[int]) -> Odds:
    """How well each kind but the officers fits where a piece started, and whether it has moved."""
    around = setting.ground.around[start]
    fits = dict.fromkeys(_POPULARITY, 1.0)
    fits[SOLDIER] = 1 + _SOLDIER_DEPTH * min(setting.depth[start], 6)
    fits[FLAG] = _FLAG_FADE ** min(setting.shelter[start], 8) * _FLAG_BY_SIDES[len(around)]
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
    keenness = 1.0
    for _ in range(6):  # finds the keenness at which the specials add up to those that are unseen
        chosen = {k: n * keenness * _POPULARITY[k] / (1 + keenness * _POPULARITY[k]) for k, n in room.items()}
        keenness *= unseen / (sum(chosen.values()) or 1)
    return {kind: count for kind, count in (counts | chosen).items() if count > 0}


def _fitted(rows: list[list[float]], counts: list[float]) -> list[list[float]]:
    """Scales in turn each kind's column to its count, and each piece's row to one."""
    scales = [1.0] * len(counts)
    columns = list(zip(*rows, strict=True))
    for _ in range(_FITTINGS):
        shares = [1 / (sum(map(mul, row, scales)) or 1) for row in rows]
        scales = [n / (sum(map(mul, column, shares)) or 1) for n, column in zip(counts, columns, strict=True)]
    scaled = [list(map(mul, row, scales)) for row in rows]
    totals = [sum(row) or 1 for row in scaled]
    return [[weight / total for weight in row] for row, total in zip(scaled, totals, strict=True)]
