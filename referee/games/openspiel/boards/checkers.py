"""Checkers. A move is two squares, such as `c3d4`. Each jump of a multiple capture is a move of its own."""

from collections import Counter

from referee.game.contract import Json
from referee.game.scene import Caption, Scene, ScenePiece, ScenePlayer
from referee.game.text import ShownMove
from referee.games.openspiel.boards.board import (
    Board,
    Square,
    View,
    lettered_squares,
    letters,
    marks,
    numbers,
    square_name,
)

_SEATS = {"o": 1, "8": 1, "+": 2, "*": 2}
_KINGS = "8*"
_MOVES_TO_A_DRAW = 40


class Checkers(Board):
    table = "checkers"

    def scene(self, view: View) -> Scene:
        columns, rows = view.options["columns"], view.options["rows"]
        board = {square: mark for square, mark in marks(_rows(view)) if mark in _SEATS}
        origin, last = lettered_squares(view.last_step) or (None, None)
        pieces = [
            ScenePiece(
                *square,
                _SEATS[mark],
                shape="crowned" if mark in _KINGS else "",
                came_from=origin if square == last else None,
            )
            for square, mark in board.items()
        ]
        left = Counter(piece.seat for piece in pieces)
        if last and (jumped := _jumped(view.last_step)):
            pieces.append(ScenePiece(*jumped, 3 - _SEATS[board[last]], faded=True))
        players = [
            ScenePlayer("white", captions=[Caption("pieces", [left[1]])]),
            ScenePlayer("black", captions=[Caption("pieces", [left[2]])]),
        ]
        captions = [_ending(view, sides_left=len(left))] if view.is_over else []
        labels = letters(columns), numbers(rows)
        return Scene(
            columns, rows, pieces, *labels, (), "chequered", players, captions, upside_down=view.seat == 2
        )

    def text(self, view: View) -> str:
        rows = _rows(view)
        lines = [f"{len(rows) - index:>2} {' '.join(row)}" for index, row in enumerate(rows)]
        return "\n".join([*lines, "   " + " ".join(letters(len(rows[0])))])

    def show_move(self, move: str, before: View, words: Json) -> ShownMove:
        kind = "capture" if _jumped(move) else "move"
        return ShownMove(words["labels"][kind].format(*_names(move)), _names(move), kind)

    def tell_move(self, move: str, seat: int, after: View, words: Json) -> str:
        if jumped := _jumped(move):
            return str(words["capture"]).format(*_names(move), square_name(jumped))
        return str(words["move"]).format(*_names(move))


def _ending(view: View, sides_left: int) -> Caption:
    if len(view.history) >= _MOVES_TO_A_DRAW and not any(map(_jumped, view.history[-_MOVES_TO_A_DRAW:])):
        return Caption("no_capture", [_MOVES_TO_A_DRAW])
    return Caption("blocked" if sides_left == 2 else "all_taken")


def _rows(view: View) -> list[str]:
    return [line[-view.options["columns"] :] for line in view.text.splitlines()[:-1]]


def _names(move: str) -> list[str]:
    return [square_name(square) for square in lettered_squares(move)]


def _jumped(move: str) -> Square | None:
    (from_column, from_row), (column, row) = lettered_squares(move)
    return ((from_column + column) // 2, (from_row + row) // 2) if abs(row - from_row) == 2 else None
