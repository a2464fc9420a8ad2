"""Othello. Its rows are numbered from the top."""

from collections import Counter

from referee.game.contract import Json
from referee.game.scene import Caption, Scene, ScenePiece, ScenePlayer
from referee.game.text import ShownMove
from referee.games.openspiel.boards.board import Board, View, letters, marks, numbers, square_name

_SEATS = {"x": 1, "o": 2}
_PASS = "pass"


class Othello(Board):
    table = "othello"

    def scene(self, view: View) -> Scene:
        rows = ["".join(line.split()[1:-1]) for line in view.text.splitlines()[2:10]]
        pieces = [
            ScenePiece(
                column, row, _SEATS[mark], highlighted=square_name((column, 9 - row)) == view.last_step
            )
            for (column, row), mark in marks(rows)
            if mark in _SEATS
        ]
        discs = Counter(piece.seat for piece in pieces)
        players = [
            ScenePlayer("black", captions=[Caption("discs", [discs[1]])]),
            ScenePlayer("white", captions=[Caption("discs", [discs[2]])]),
        ]
        captions = [Caption("passed")] if view.last_step == _PASS else []
        if view.is_over:
            captions = [Caption("count", [discs[1], discs[2]])]
        return Scene(8, 8, pieces, letters(8), numbers(8)[::-1], (), "green", players, captions)

    def show_move(self, move: str, before: View, words: Json) -> ShownMove:
        return ShownMove(words["pass"]) if move == _PASS else ShownMove(move, [move], "place")

    def tell_move(self, move: str, seat: int, after: View, words: Json) -> str:
        return str(words["passes" if move == _PASS else "plays"]).format(move)
