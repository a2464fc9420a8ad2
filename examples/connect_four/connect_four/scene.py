"""The board, described for the site to draw."""

from typing import Any

from connect_four.rules import COLUMNS, ROWS
from referee.game import Scene, ScenePiece, ScenePlayer


def scene(view: dict[str, Any]) -> Scene:
    pieces = [
        ScenePiece(column, row, seat, highlighted=column == view["last_column"] and row == len(discs))
        for column, discs in enumerate(view["columns"], 1)
        for row, seat in enumerate(discs, 1)
    ]
    return Scene(
        COLUMNS,
        ROWS,
        pieces,
        # A move is a column's label, so a person plays it by clicking that column.
        column_labels=[str(number + 1) for number in range(COLUMNS)],
        board="holes",
        players=[ScenePlayer("red"), ScenePlayer("yellow")],
    )
