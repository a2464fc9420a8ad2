"""Stratégie's encoding for PettingZoo: views as arrays of planes, and moves as action numbers."""

import re
from collections import Counter

import numpy as np

from referee.pettingzoo.encoding import Encoding, Planes, cell
from referee.sdk import MatchStart, Turn

_DIRECTIONS = ((1, 0), (0, 1), (-1, 0), (0, -1))
"""North, east, south and west, in rows and columns."""
_MOST_ACTIONS = 4
_GENERAL_PLANES = 11


class StrategieEncoding(Encoding):
    """The observations and action numbers of one seat in a Stratégie match."""

    def __init__(self, match: MatchStart) -> None:
        super().__init__(match)
        options = match.options.strategie
        self._kinds = [kind.name for kind in options.kinds]
        self._counts = {kind.name: kind.count for kind in options.kinds}
        lines = options.board.splitlines()
        rows, self._columns = len(lines), len(lines[0].split())
        kinds = len(self._kinds)
        self.shape = (rows, self._columns, _GENERAL_PLANES + 2 * kinds + match.seats * (2 + kinds))
        self._per_square = 2 * len(_DIRECTIONS) + 2 * kinds
        self.actions = rows * self._columns * self._per_square + 1
        self._board = np.zeros(self.shape, np.float32)
        for square in options.squares:
            self._board[*cell(square.name), :2] = 1, square.zone == match.seat

    def planes(self, turn: Turn) -> Planes:
        view, kinds = turn.view.strategie, self._kinds
        planes = self._board.copy()
        for plane, square in enumerate((view.acting, view.origin), 2):
            if square:
                planes[*cell(square), plane] = 1
        # A turn that removes a piece starts the count again from one above its limit.
        longest = self.match.options.strategie.quiet_turns * self.match.seats + 1
        planes[..., 4:6] = view.actions / _MOST_ACTIONS, view.attacked
        planes[..., 6:8] = view.phase == "deploy", view.turns_to_draw / longest

        def first_plane(seat: int) -> int:
            return _GENERAL_PLANES + 2 * len(kinds) + self.after_own(seat) * (2 + len(kinds))

        for piece in view.pieces:
            here = planes[cell(piece.square)]
            here[8:11] = piece.revealed, piece.most_steps / _MOST_ACTIONS, piece.square == piece.start
            here[first_plane(piece.seat)] = 1
            if piece.kind:
                here[_GENERAL_PLANES + kinds.index(piece.kind)] = 1
            for kind in piece.ruled_out:
                here[_GENERAL_PLANES + len(kinds) + kinds.index(kind)] = 1
        for losses in view.lost:
            first, lost = first_plane(losses.seat), Counter(losses.kinds)
            planes[..., first + 1] = (
                self.match.sides[losses.seat - 1] == self.match.sides[self.match.seat - 1]
            )
            planes[..., first + 2 : first + 2 + len(kinds)] = [lost[k] / self._counts[k] for k in kinds]
        return planes

    def numbered(self, turn: Turn) -> dict[int, str]:
        return {self._number(move): move for move in turn.moves}

    def _number(self, move: str) -> int:
        if move == "end":
            return self.actions - 1
        first, sign, second = re.split("([-x?@])", move, maxsplit=1)
        row, column = cell(second if sign == "@" else first)
        if sign == "@":
            offset = 2 * len(_DIRECTIONS) + self._kinds.index(first)
        elif sign == "?":
            offset = 2 * len(_DIRECTIONS) + len(self._kinds) + self._kinds.index(second)
        else:
            # A shot hits the first piece in its line, so a direction is enough to identify it, as for a step.
            to_row, to_column = cell(second)
            direction = ((to_row > row) - (to_row < row), (to_column > column) - (to_column < column))
            offset = _DIRECTIONS.index(direction) + (len(_DIRECTIONS) if sign == "x" else 0)
        return (row * self._columns + column) * self._per_square + offset
