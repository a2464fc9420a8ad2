"""Épervier's `greedy` bot.

An attacker scores if it can, and otherwise advances while keeping away from the hawk. The hawk captures as
many pawns as it can, and stays close to the others.
"""

from collections.abc import Callable

from referee.bots.greedy import GreedyBot
from referee.games.epervier.move_text import parse_walk
from referee.sdk import MatchStart, Turn

_FINISH_ROW = 13
# The chance that two dice make at least n, which is about the chance of a capture n squares away.
_REACH = [sum(a + b >= n for a in range(1, 7) for b in range(1, 7)) / 36 for n in range(20)]


class EpervierGreedy(GreedyBot):
    """The built-in `greedy`, for Épervier."""

    def move_scorer(self, turn: Turn) -> Callable[[str], float]:
        return _move_scorer(self.match, turn)


def _move_scorer(match: MatchStart, turn: Turn) -> Callable[[str], float]:
    view = turn.view.epervier
    points = match.options.epervier.finish_points

    def pawn_worth(square: str) -> float:
        column, row = _coordinates(square)
        if row == _FINISH_ROW:
            return 40 * points[column]
        return row - (0 if row == 1 else 6 * _REACH[_distance(square, view.hawk)])

    def attack(move: str) -> float:
        origin, target, pips, _ = parse_walk(move)
        return (pawn_worth(target) - pawn_worth(origin)) / pips

    prey = [pawn.square for pawn in view.attackers if _coordinates(pawn.square)[1] != _FINISH_ROW]

    def hunt(move: str) -> float:
        _, target, _, captures = parse_walk(move)
        left = [_distance(target, square) for square in prey if square not in captures]
        return 100 * len(captures) - (sum(left) / len(left) if left else 0)

    if view.phase == "square":
        return lambda square: -abs(_coordinates(square)[0] - 3.5)
    if view.phase == "colour":
        return lambda colour: sum(_distance(f"{column}1", view.hawk) for column in colour)
    return hunt if view.hawk_seat == match.seat else attack


def _coordinates(square: str) -> tuple[int, int]:
    return ord(square[0]) - ord("a"), int(square[1:])


def _distance(one: str, other: str) -> int:
    (column, row), (other_column, other_row) = _coordinates(one), _coordinates(other)
    return abs(column - other_column) + abs(row - other_row)
