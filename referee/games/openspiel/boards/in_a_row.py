"""Connect Four and tic-tac-toe, which are won by making a line. Their moves count from 0."""

from collections.abc import Sequence

from referee.game.contract import Json
from referee.game.scene import Caption, Scene, ScenePiece, ScenePlayer
from referee.game.text import ShownMove
from referee.games.openspiel.boards.board import Board, Square, View, marks, numbers

_SEATS = {"x": 1, "o": 2}


class ConnectFour(Board):
    """A move is the mover's letter and a column, such as `x3`."""

    table = "connect_four"

    def scene(self, view: View) -> Scene:
        columns, rows, discs = view.options["columns"], view.options["rows"], _board(view)
        in_last_column = [square for square in discs if str(square[0] - 1) == view.last_step[1:]]
        last = max(in_last_column, default=None)
        line = _line(discs, last, view.options["x_in_row"])
        return Scene(
            columns,
            rows,
            _pieces(discs, last),
            numbers(columns, first=0),
            board="holes",
            players=[ScenePlayer("red"), ScenePlayer("yellow")],
            captions=_ending(view, line),
            line=line,
        )

    def text(self, view: View) -> str:
        return _spaced([*view.text.split(), numbers(view.options["columns"], first=0)])

    def show_move(self, move: str, before: View, words: Json) -> ShownMove:
        return ShownMove(words["column"].format(move[1:]), [move[1:]], "place")

    def tell_move(self, move: str, seat: int, after: View, words: Json) -> str:
        return str(words["plays"]).format(move[1:])


class TicTacToe(Board):
    """A move is the mover's letter, a row from the top and a column, such as `x(0,2)`."""

    table = "tic_tac_toe"

    def scene(self, view: View) -> Scene:
        board, last = _board(view), _square(view.last_step) if view.last_step else None
        line = _line(board, last, 3)
        players = [ScenePlayer(shape="cross"), ScenePlayer(shape="nought")]
        pieces = _pieces(board, None if line else last)
        return Scene(3, 3, pieces, board="lines", players=players, captions=_ending(view, line), line=line)

    def text(self, view: View) -> str:
        return _spaced([" 012", *(f"{index}{row}" for index, row in enumerate(view.text.split()))])

    def show_move(self, move: str, before: View, words: Json) -> ShownMove:
        column, row = _square(move)
        return ShownMove(words["squares"][3 - row][column - 1], [f"{column},{row}"], "place")

    def tell_move(self, move: str, seat: int, after: View, words: Json) -> str:
        return str(words["plays"]).format(self.show_move(move, after, words).label)


def _square(move: str) -> Square:
    return int(move[4]) + 1, 3 - int(move[2])


def _board(view: View) -> dict[Square, int]:
    return {square: _SEATS[mark] for square, mark in marks(view.text.split()) if mark in _SEATS}


def _pieces(board: dict[Square, int], last: Square | None) -> list[ScenePiece]:
    return [ScenePiece(*square, seat, highlighted=square == last) for square, seat in board.items()]


def _spaced(rows: Sequence[Sequence[str]]) -> str:
    width = max(len(cell) for row in rows for cell in row)
    return "\n".join(" ".join(cell.rjust(width) for cell in row) for row in rows)


def _line(board: dict[Square, int], last: Square | None, length: int) -> list[Square]:
    """The line that the last move has made, if it has at least that length."""
    if last is None:
        return []
    for across, up in (1, 0), (0, 1), (1, 1), (1, -1):
        line = [last]
        for sign in 1, -1:
            while board.get(ahead := (line[-1][0] + sign * across, line[-1][1] + sign * up)) == board[last]:
                line.append(ahead)
            line.reverse()
        if len(line) >= length:
            return line
    return []


def _ending(view: View, line: Sequence[Square]) -> list[Caption]:
    if line:
        return [Caption("in_a_row", [len(line)])]
    return [Caption("full")] if view.is_over else []
