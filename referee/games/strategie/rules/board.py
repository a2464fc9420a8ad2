"""A board's geometry. A square is an int, and their order is the notation's: by column, then row."""

from collections.abc import Mapping
from functools import cached_property
from typing import NamedTuple

from referee.games.strategie.rules.kinds import SNIPER_RANGE

COLUMNS = "abcdefghijklmnopqrst"  # it must stop before x, which marks an attack
MOST_ROWS = 30
LAND, RIVER, BRIDGE = ".", "~", "="

# There are two spare rows, so that no step leads from the end of one column to the start of the next.
_HEIGHT = MOST_ROWS + 2
_DIRECTIONS = (-_HEIGHT, -1, 1, _HEIGHT)


def square_at(column: int, row: int) -> int:
    """Columns count from 0 and rows from 1."""
    return column * _HEIGHT + row


def column_and_row(square: int) -> tuple[int, int]:
    return divmod(square, _HEIGHT)


SQUARE = {
    f"{letter}{row}": square_at(column, row)
    for column, letter in enumerate(COLUMNS)
    for row in range(1, MOST_ROWS + 1)
}
NAME = {square: name for name, square in SQUARE.items()}


def nine_squares(centre: int) -> list[int]:
    return [centre + across + up for across in (-_HEIGHT, 0, _HEIGHT) for up in (-1, 0, 1)]


class Cell(NamedTuple):
    """What the map says about one square."""

    terrain: str
    zone: int
    """The seat that may deploy here, or 0."""
    camp: str
    """The letter of the camp that the square is in, or empty text."""


class Board:
    """A map's squares, with tables of their neighbours and lines of fire."""

    def __init__(self, cells: Mapping[int, Cell]) -> None:
        self.cells = dict(sorted(cells.items()))
        last_column, self.rows = column_and_row(max(cells))
        self.columns = last_column + 1
        self.ground = frozenset(square for square, cell in cells.items() if cell.terrain != RIVER)

    def row(self, row: int) -> list[int]:
        return [square_at(column, row) for column in range(self.columns)]

    @cached_property
    def zones(self) -> dict[int, tuple[int, ...]]:
        seats = sorted({cell.zone for cell in self.cells.values()} - {0})
        return {seat: tuple(s for s, cell in self.cells.items() if cell.zone == seat) for seat in seats}

    @cached_property
    def terrain(self) -> tuple[str, ...]:
        """The terrain as one string for each row, row 1 first."""
        return tuple("".join(self.cells[s].terrain for s in self.row(row)) for row in range(1, self.rows + 1))

    @cached_property
    def neighbours(self) -> dict[int, tuple[tuple[int, str, str], ...]]:
        """The ground next to each square, with the texts of the step and of the attack."""
        return {
            square: tuple(
                (to, f"{NAME[square]}-{NAME[to]}", f"{NAME[square]}x{NAME[to]}")
                for to in (square + direction for direction in _DIRECTIONS)
                if to in self.ground
            )
            for square in self.ground
        }

    @cached_property
    def lines_of_fire(self) -> dict[int, tuple[range, ...]]:
        return {square: tuple(self._line(square, way) for way in _DIRECTIONS) for square in self.ground}

    def _line(self, square: int, direction: int) -> range:
        length = 0
        while length < SNIPER_RANGE and square + (length + 1) * direction in self.cells:
            length += 1
        return range(square + direction, square + (length + 1) * direction, direction)
