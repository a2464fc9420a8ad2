"""A picture of a position on a grid, described in Python. The site's own script draws it.

Columns count from 1 at the left, and rows from 1 at the bottom. A square's name is its column's label and
then its row's, such as `e4`, or else its two numbers, such as `5,4`.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from referee.game.contract import Json
from referee.inputs.text import printable_lines

Place = tuple[float, float]
"""A column and a row. A fraction is a place between two squares."""
Board = Literal["plain", "chequered", "green", "intersections", "hexagons", "holes", "lines", "table"]
Colour = Literal["", "black", "white", "red", "yellow"]
Shape = Literal[
    "", "disc", "crowned", "cross", "nought", "dot", "card", "die", "chips",
    "king", "queen", "rook", "bishop", "knight", "pawn",
]  # fmt: skip

_SQUARE = re.compile(r"[^\W\d]*\d+|[^\W\d]+")
"""Letters and then digits, or only one of the two."""
_SEPARATORS = "-:/>, "


class Caption(NamedTuple):
    """A few words beside the board."""

    text: str
    """A key of `[scene]` in the game's translations, or else the words themselves."""
    values: Sequence[str | float] = ()
    """What stands for `{0}`, `{1}` and so on."""


@dataclass(frozen=True)
class ScenePiece:
    """A piece. No two are in the same place."""

    column: float
    row: float
    seat: int = 0
    """Its owner, who gives it a colour and a shape; 0 for a piece that is nobody's."""
    text: str = ""
    """Up to three characters to write on it, or else a die's number, an amount of chips, or a card such as
    `Kh`. A card with no text lies face down."""
    highlighted: bool = False
    """Whether to ring it, as for the last move."""
    shape: Shape = ""
    """In place of its owner's shape."""
    came_from: Place | None = None
    """Where it was before the last move."""
    faded: bool = False
    """Whether it is out of play, such as a piece that has just been captured."""

    def to_json(self) -> Json:
        unusual = {"shape": self.shape, "came_from": self.came_from, "faded": self.faded}
        square = f"{self.column:g},{self.row:g}"
        usual = {"square": square, "seat": self.seat, "text": self.text, "highlighted": self.highlighted}
        return usual | {key: value for key, value in unusual.items() if value}

    shared_json = cached_property(to_json)
    """A game that uses a piece again in its next scene saves the work of writing it again."""


class ScenePlayer(NamedTuple):
    """How a seat's pieces look, and what is written beside its name. By default they look like its token."""

    colour: Colour = ""
    shape: Shape = ""
    captions: Sequence[Caption] = ()


class SceneArea(NamedTuple):
    """A block of squares that is clicked as one, by its name. It starts at its bottom left square."""

    name: str
    column: float
    row: float
    columns: float = 1
    rows: float = 1
    shape: Literal["box", "triangle"] = "box"
    """A triangle points to the middle row, and has its name written at its base."""


@dataclass(frozen=True)
class Scene:
    """A grid with pieces on it."""

    columns: int
    rows: int
    pieces: Sequence[ScenePiece] = ()
    column_labels: Sequence[str] = ()
    """From left to right. On a board with no row labels, each names its whole column."""
    row_labels: Sequence[str] = ()
    """From the bottom up."""
    shaded: Sequence[tuple[int, int]] = ()
    """The column and row of each square to draw in another colour. An intersection gets a dot."""
    board: Board = "plain"
    players: Sequence[ScenePlayer] = ()
    """One for each seat, or none."""
    captions: Sequence[Caption] = ()
    line: Sequence[Place] = ()
    """The squares to draw a line through, such as four in a row."""
    areas: Sequence[SceneArea] = ()
    upside_down: bool = False
    """Whether to turn the board round, for the seat that plays from the top."""
    text: str = ""
    """What to show in place of the board, for a view that cannot be drawn."""

    def to_json(self) -> Json:
        return {
            "columns": self.columns,
            "rows": self.rows,
            "pieces": [piece.shared_json for piece in self.pieces],
            "column_labels": list(self.column_labels),
            "row_labels": list(self.row_labels),
            "shaded": [f"{column},{row}" for column, row in self.shaded],
            "board": self.board,
            "looks": [{"colour": player.colour, "shape": player.shape} for player in self.players],
            "seat_captions": [_captions_json(player.captions) for player in self.players],
            "captions": _captions_json(self.captions),
            "line": [list(place) for place in self.line],
            "areas": [list(area) for area in self.areas],
            "upside_down": self.upside_down,
            "text": printable_lines(self.text),
        }

    def to_text(self) -> str:
        """The scene for a terminal. A piece is its text, or its shape and seat, or its seat's number."""
        if self.text:
            return self.text
        marks = {(round(p.column), round(p.row)): _mark(p) for p in self.pieces if not p.faded}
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

    def squares_of(self, move: str) -> list[str]:
        """The squares that a move's text starts with, as in `e4`, `c3xe5xg7` or `e7e8q`, in either case."""
        names = [column + row for column in self.column_labels for row in self.row_labels or [""]]
        by_text = {name.lower(): name for name in (*names, *(area.name for area in self.areas)) if name}
        squares: list[str] = []
        rest = move.lower()
        if rest in by_text:
            return [by_text[rest]]
        while found := _SQUARE.match(rest):
            text = found[0]
            if text not in by_text and squares and text[0] == "x":  # it marks a capture
                text = text[1:]
            if text not in by_text:
                break
            squares.append(by_text[text])
            rest = rest[found.end() :].lstrip(_SEPARATORS)
        return squares


def _captions_json(captions: Sequence[Caption]) -> list[list[str | float]]:
    return [[caption.text, *caption.values] for caption in captions]


def _mark(piece: ScenePiece) -> str:
    return piece.text or f"{piece.shape}{piece.seat or ''}" or "*"
