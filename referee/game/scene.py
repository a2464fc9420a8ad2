"""A picture of a position on a grid, described in Python. The site's own script draws it."""

from collections.abc import Sequence
from dataclasses import dataclass

from referee.game.contract import Json


@dataclass(frozen=True)
class ScenePiece:
    """A piece on a square. Columns count from 1 at the left, and rows from 1 at the bottom."""

    column: int
    row: int
    seat: int = 0
    """Its owner, who gives it a colour and a shape; 0 for a piece that is nobody's."""
    text: str = ""
    """Up to three characters to write on it."""
    highlighted: bool = False
    """Whether to ring it, as for the last move."""


@dataclass(frozen=True)
class Scene:
    """A grid with pieces on it."""

    columns: int
    rows: int
    pieces: Sequence[ScenePiece] = ()
    column_labels: Sequence[str] = ()
    """From left to right."""
    row_labels: Sequence[str] = ()
    """From the bottom up."""
    shaded: Sequence[tuple[int, int]] = ()
    """The column and row of each square to draw in another colour."""

    def to_json(self) -> Json:
        pieces = [
            {"square": f"{p.column},{p.row}", "seat": p.seat, "text": p.text, "highlighted": p.highlighted}
            for p in self.pieces
        ]
        return {
            "columns": self.columns,
            "rows": self.rows,
            "pieces": pieces,
            "column_labels": list(self.column_labels),
            "row_labels": list(self.row_labels),
            "shaded": [f"{column},{row}" for column, row in self.shaded],
        }

    def to_text(self) -> str:
        """The scene for a terminal. A piece is its text, or else its seat's number."""
        marks = {(p.column, p.row): p.text or str(p.seat or "*") for p in self.pieces}
        lines = [
            [marks.get((column, row), ".") for column in range(1, self.columns + 1)]
            for row in range(self.rows, 0, -1)
        ]
        if self.column_labels:
            lines.append(list(self.column_labels))
        if self.row_labels:
            labels = [*reversed(self.row_labels), ""]
            lines = [[label, *line] for label, line in zip(labels, lines, strict=False)]
        width = max(len(cell) for line in lines for cell in line)
        return "\n".join(" ".join(cell.rjust(width) for cell in line) for line in lines)
