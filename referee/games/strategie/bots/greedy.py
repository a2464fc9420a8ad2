"""Stratégie's `greedy` bot. It keeps its flag at the back, attacks on good odds, and otherwise closes in."""

from collections import Counter
from collections.abc import Callable
from functools import cache, lru_cache

from referee.bots.greedy import GreedyBot
from referee.sdk import MatchStart, Turn

_WORTH = {"flag": 40.0, "soldier": 2.0, "mine": 1.0, "scout": 3.0, "cavalier": 3.0, "sniper": 3.0, "spy": 4.0}
_WORTH |= {"lieutenant": 4.0} | {f"general{rank}": 4.0 + rank for rank in range(1, 6)}
_BOLDNESS = 0.6
"""The bonus for every attack, since an attack brings information and holds off the draw."""
_FAR = 99


class StrategieGreedy(GreedyBot):
    """The built-in `greedy`, for Stratégie."""

    def move_scorer(self, turn: Turn) -> Callable[[str], float]:
        return (_deployment if turn.view.strategie.phase == "deploy" else _battle)(self.match, turn)


def _deployment(match: MatchStart, turn: Turn) -> Callable[[str], float]:
    squares, placed = match.options.strategie.squares, turn.view.strategie.pieces
    hostile = {s.name for s in squares if s.zone and match.sides[s.zone - 1] != match.sides[match.seat - 1]}
    depth = _distances(frozenset(square.name for square in squares), frozenset(hostile))
    held = Counter(piece.kind for piece in placed)

    def worth(move: str) -> float:
        kind, square = move.split("@")
        if kind == "flag":
            return 1000 + depth[square] // 2
        if kind == "mine":  # a blast would take its own neighbours, and a mine at the front would bar the way
            neighbours = sum(_touch(square, piece.square) for piece in placed)
            return -100 - neighbours - (1 if depth[square] < 3 else 0)
        guards = (
            kind == "soldier"
            and held[kind] < 2
            and any(p.kind == "flag" and _touch(square, p.square) for p in placed)
        )
        return 500 if guards else 10 * _WORTH[kind] - 8 * held[kind] - depth[square] // 2

    return worth


def _battle(match: MatchStart, turn: Turn) -> Callable[[str], float]:
    options, view = match.options.strategie, turn.view.strategie
    beats = {kind.name: set(kind.beats) for kind in options.kinds}
    own = {piece.square: piece.kind for piece in view.pieces if piece.seat == match.seat}
    odds = _odds(match, turn)
    ground = frozenset(s.name for s in options.squares if own.get(s.name) not in ("mine", "flag"))

    def fight(kind: str, other: str) -> float:
        if other in beats[kind]:
            return _WORTH[other]
        return -_BOLDNESS - 0.1 if other == "flag" else -_BOLDNESS / 2 if other == kind else -_WORTH[kind]

    @cache
    def gain(kind: str, target: str) -> float:
        return _BOLDNESS + sum(chance * fight(kind, other) for other, chance in odds[target].items())

    @cache
    def pull(kind: str, square: str) -> float:
        away = _distances(ground, frozenset([square]))
        return max((max(gain(kind, t), 0) * 0.85 ** away.get(t, _FAR) for t in odds), default=0)

    def worth(move: str) -> float:
        if "x" in move:
            origin, target = move.split("x")
            return gain(own[origin], target) if target in odds else -_FAR
        if "-" in move:
            origin, target = move.split("-")
            kind = own[origin]
            return -1 if kind == "flag" else pull(kind, target) - pull(kind, origin)
        return 0 if move == "end" else -_WORTH["scout"]

    return worth


def _odds(match: MatchStart, turn: Turn) -> dict[str, dict[str, float]]:
    """For each enemy's square, the chance of each kind, going by what is not yet accounted for."""
    view, odds = turn.view.strategie, {}
    for losses in view.lost:
        if match.sides[losses.seat - 1] == match.sides[match.seat - 1]:
            continue
        pieces = [piece for piece in view.pieces if piece.seat == losses.seat]
        seen = Counter([*losses.kinds, *(piece.kind for piece in pieces)])
        if match.options.strategie.mode == "three" and losses.seat == 2:
            seen["flag"] += 1  # the centre army has no flag, so none is left to hide
        left = {
            k.name: (k.count - seen[k.name]) * (0.5 if k.special else 1)
            for k in match.options.strategie.kinds
        }
        for piece in pieces:
            weights = {piece.kind: 1.0} if piece.kind else left | dict.fromkeys(piece.ruled_out, 0.0)
            total = sum(weights.values())
            odds[piece.square] = {kind: weight / total for kind, weight in weights.items() if weight}
    return odds


@lru_cache(maxsize=2048)
def _distances(ground: frozenset[str], sources: frozenset[str]) -> dict[str, int]:
    distances, front, steps = dict.fromkeys(sources, 0), set(sources), 0
    while front := {to for square in front for to in _around(square) if to in ground and to not in distances}:
        steps += 1
        distances |= dict.fromkeys(front, steps)
    return distances


@cache
def _around(square: str) -> list[str]:
    column, row = ord(square[0]), int(square[1:])
    return [f"{chr(column + across)}{row + up}" for across, up in ((-1, 0), (1, 0), (0, -1), (0, 1))]


def _touch(one: str, other: str) -> bool:
    return abs(ord(one[0]) - ord(other[0])) <= 1 and abs(int(one[1:]) - int(other[1:])) <= 1
