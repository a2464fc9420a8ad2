"""Épervier's encoding for PettingZoo: views as arrays of planes, and moves as action numbers."""

import numpy as np

from referee.games.epervier.move_text import parse_walk
from referee.pettingzoo.encoding import Encoding, Planes, cell
from referee.sdk import MatchStart, Turn

_ROWS, _COLUMNS, _PAWNS, _COLOURS = 13, 8, 8, 4
_SQUARES = _ROWS * _COLUMNS
_PHASES = ("square", "colour", "walk")

# Where each kind of action begins. The hawk's pick of a square comes first.
_COLOUR = _COLUMNS
_ATTACKER = _COLOUR + _COLOURS
_HAWK = _ATTACKER + _PAWNS * 3 * _SQUARES
_END = _HAWK + 2**_PAWNS * _SQUARES


class EpervierEncoding(Encoding):
    """The observations and action numbers of one seat in an Épervier match."""

    actions = _END

    def __init__(self, match: MatchStart) -> None:
        super().__init__(match)
        self.shape = (_ROWS, _COLUMNS, 10 + 4 * match.seats)

    def planes(self, turn: Turn) -> Planes:
        view, options, seats = turn.view.epervier, self.match.options.epervier, self.match.seats
        planes = np.zeros(self.shape, np.float32)
        for plane, square in enumerate((view.hawk, view.moved)):
            if square:
                planes[*cell(square), plane] = 1
        most_finish_points = max(*options.finish_points, 1)
        planes[-1, :, 2] = [points / most_finish_points for points in options.finish_points]
        for plane, die in enumerate(sorted(view.dice), 3):
            planes[..., plane] = die / 6
        planes[..., 5:8] = [view.phase == phase for phase in _PHASES]
        planes[..., 8:10] = view.hawk_turns / options.max_turns, view.round / seats

        def first_plane(seat: int) -> int:
            return 10 + 4 * self.after_own(seat)

        for pawn in view.attackers:
            planes[*cell(pawn.square), first_plane(pawn.seat)] = 1
        planes[..., first_plane(view.hawk_seat) + 1] = 1
        most = most_finish_points * _PAWNS
        for seat in range(1, seats + 1):
            planes[..., first_plane(seat) + 2] = sum(row.points[seat - 1] for row in view.grid) / most
        for row in view.grid:
            planes[..., first_plane(row.round) + 3] = sum(row.points) / most
        return planes

    def numbered(self, turn: Turn) -> dict[int, str]:
        view = turn.view.epervier
        if view.phase == "square":
            return {cell(move)[1]: move for move in turn.moves}
        if view.phase == "colour":
            colours = list(self.match.options.epervier.colours)
            return {_COLOUR + colours.index(move): move for move in turn.moves}
        hunting = view.hawk_seat == self.match.seat
        pawns = [pawn.square for pawn in view.attackers if hunting or pawn.seat == self.match.seat]
        dice = sorted(view.dice)
        numbered = {}
        for move in turn.moves:
            origin, target, pips, captures = parse_walk(move)
            if hunting:
                first = _HAWK + _SQUARES * sum(1 << pawns.index(square) for square in captures)
            else:
                played = [*dice, sum(dice)].index(pips)
                first = _ATTACKER + _SQUARES * (3 * pawns.index(origin) + played)
            row, column = cell(target)
            numbered[first + row * _COLUMNS + column] = move
        return numbered
