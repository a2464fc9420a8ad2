"""Hex. Its rows are numbered from the top, and each lies half a cell to the right of the one above."""

import re

from referee.game.contract import Json
from referee.game.scene import Caption, Scene, ScenePiece, ScenePlayer
from referee.game.text import ShownMove
from referee.games.openspiel.boards.board import Board, Square, View, letters, marks, numbers, square_name

_SEATS = dict.fromkeys("xXyz", 1) | dict.fromkeys("oOpq", 2)
"""With `string_rep=explicit`, a stone's letter also says which edges it is joined to."""
_NEIGHBOURS = (1, 0), (-1, 0), (0, 1), (1, 1), (0, -1), (-1, -1)
_SWAP = "swap"


class Hex(Board):
    table = "hex"

    def scene(self, view: View) -> Scene:
        lines = _rows(view)
        columns, rows = len(lines[0]), len(lines)
        stones = {square: _SEATS[mark] for square, mark in marks(lines) if mark in _SEATS}
        last = _cell(view.last_step)
        pieces = [
            ScenePiece(column, row, seat, highlighted=last in (_SWAP, square_name((column, rows + 1 - row))))
            for (column, row), seat in stones.items()
        ]
        players = [
            ScenePlayer("black", captions=[Caption("top_to_bottom")]),
            ScenePlayer("white", captions=[Caption("left_to_right")]),
        ]
        chain = []
        if view.is_over:
            black, white = ({square for square in stones if stones[square] == seat} for seat in (1, 2))
            chain = _chain(black, axis=1, length=rows) or _chain(white, axis=0, length=columns)
        captions = [Caption("joined")] if chain else []
        labels = letters(columns), numbers(rows)[::-1]
        return Scene(columns, rows, pieces, *labels, (), "hexagons", players, captions, chain)

    def text(self, view: View) -> str:
        rows = _rows(view)
        lines = [f"{' ' * index}{index + 1:>2} {' '.join(row)}" for index, row in enumerate(rows)]
        return "\n".join(["  " + " ".join(letters(len(rows[0]))), *lines])

    def show_move(self, move: str, before: View, words: Json) -> ShownMove:
        return ShownMove(words["swap"]) if move == _SWAP else ShownMove(_cell(move), [_cell(move)], "place")

    def tell_move(self, move: str, seat: int, after: View, words: Json) -> str:
        return str(words["swaps" if move == _SWAP else "plays"]).format(_cell(move))


def _rows(view: View) -> list[str]:
    return [line.replace(" ", "") for line in view.text.splitlines()]


def _cell(move: str) -> str:
    """With `string_rep=explicit`, the move `c1` is written `x(2,0)`."""
    if explicit := re.fullmatch(r".\((\d+),(\d+)\)", move):
        return square_name((int(explicit[1]) + 1, int(explicit[2]) + 1))
    return move


def _chain(stones: set[Square], axis: int, length: int) -> list[Square]:
    """The shortest chain of these stones from one end of the axis to the other, if there is one."""
    chains = [[square] for square in sorted(stones) if square[axis] == 1]
    unvisited = {square for square in stones if square[axis] != 1}
    for chain in chains:  # the list grows as it is read, so the shortest come first
        if chain[-1][axis] == length:
            return chain
        column, row = chain[-1]
        for neighbour in ((column + across, row + up) for across, up in _NEIGHBOURS):
            if neighbour in unvisited:
                unvisited.remove(neighbour)
                chains.append([*chain, neighbour])
    return []
