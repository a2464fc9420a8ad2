"""Quoridor for three or four, in which OpenSpiel's players take their turns in the order 0, 2, 1, 3."""

from collections.abc import Sequence
from typing import TypeVar

from referee.games.openspiel.corrections.correction import Correction
from referee.games.openspiel.library import SpielState, without_colours

T = TypeVar("T")

_PAWNS = ("0O", "@", "#", "%")
"""Each player's marks. The first pawn is a letter on a board with colours."""
_DIRECTIONS = (1, -1, 1j, -1j)


class Quoridor(Correction):
    """OpenSpiel lists the returns, and the walls that are left, in the order of the turns."""

    def returns(self, returns: list[float]) -> list[float]:
        return _by_seat(returns)

    def view_text(self, text: str) -> str:
        heading, _, board = text.partition("\n")
        size, _, walls = heading.partition("walls: ")
        return f"{size}walls: {', '.join(_by_seat(walls.split(', ')))}\n{board}"


class QuoridorWithPasses(Quoridor):
    """A pawn that is boxed in must pass, and OpenSpiel's action for that moves it far away or crashes."""

    version = 2

    def legal_actions(self, state: SpielState, player: int) -> Sequence[int]:
        actions = super().legal_actions(state, player)
        if len(actions) != 1 or state.action_to_string(player, actions[0]).endswith(("h", "v")):
            return actions
        board = _Board(str(state))
        return [board.action_that_stays] if board.is_boxed_in(player) else actions


def _by_seat(by_turn: list[T]) -> list[T]:
    first, third, second, *fourth = by_turn
    return [first, second, third, *fourth]


class _Board:
    """The board, read from its text. A place is `column + row * 1j`, and walls lie between the squares."""

    def __init__(self, text: str) -> None:
        rows = without_colours(text).splitlines()[2:-1]
        self._width = len(rows)
        self._marks = {
            column + row * 1j: line[3 + 2 * column]
            for row, line in enumerate(rows)
            for column in range(self._width)
        }

    @property
    def action_that_stays(self) -> int:
        """A pawn's action is the number of the place that it would reach from column 2 of row 2."""
        return 2 * self._width + 2

    def is_boxed_in(self, player: int) -> bool:
        pawn = next(place for place, mark in self._marks.items() if mark in _PAWNS[player])
        return not any(self._can_go(pawn, direction) for direction in _DIRECTIONS)

    def _can_go(self, pawn: complex, direction: complex) -> bool:
        if self._is_wall(pawn + direction):
            return False
        if self._can_step(pawn, direction):
            return True
        neighbour = pawn + 2 * direction
        if not self._is_wall(neighbour + direction):
            return self._can_step(neighbour, direction)
        return self._can_step(neighbour, direction * 1j) or self._can_step(neighbour, direction * -1j)

    def _can_step(self, square: complex, direction: complex) -> bool:
        return not self._is_wall(square + direction) and self._marks[square + 2 * direction] == "."

    def _is_wall(self, place: complex) -> bool:
        """The edge of the board counts as one."""
        return self._marks.get(place) != " "
