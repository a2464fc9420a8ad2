"""The text format of boards. Each line is a row, the top one first, and each word is a square.

`~` is river. Any other square is `.` land or `=` a bridge, then the seat that may deploy there, then its
camp's letter. Each of the three may be left out, so `1S` is land of seat 1's zone, in camp S.
"""

import re
from collections.abc import Sequence
from functools import lru_cache

from referee.games.strategie.rules.board import COLUMNS, LAND, MOST_ROWS, NAME, RIVER, Board, Cell, square_at
from referee.inputs.errors import InputError
from referee.inputs.values import quote

_SQUARE = re.compile(r"([.=]?)([1-9]?)([A-Z]?)")


def _rows(count: int, west: str, east: str | None = None) -> str:
    return (f"{west} " * 5 + f"{east or west} " * 5 + "\n") * count


_RIVER = "~ = = ~ ~ ~ ~ = = ~\n"

DUEL_MAP = _rows(6, "2N") + _RIVER + _rows(6, "1S")
QUICK_MAP = _rows(5, "2N") + _RIVER + _rows(5, "1S")
THREE_MAP = """\
.N  .N  .N  .N  .N  .N  .N  .N  .N  .N
3N  3N  3N  3N  3N  3N  3N  3N  3N  3N
3N  3N  3N  3N  3N  3N  3N  3N  3N  3N
2N  2N  .N  .N  .N  .N  .N  .N  2N  2N
2C  2C  2C  2C  2C  2C  2C  2C  2C  2C
2C  2C  2C  .C  .C  .C  .C  2C  2C  2C
~   =2C =2C ~   ~   ~   ~   =2C =2C ~
2C  2C  2C  .C  .C  .C  .C  2C  2C  2C
2C  2C  2C  2C  2C  2C  2C  2C  2C  2C
2S  2S  .S  .S  .S  .S  .S  .S  2S  2S
1S  1S  1S  1S  1S  1S  1S  1S  1S  1S
1S  1S  1S  1S  1S  1S  1S  1S  1S  1S
.S  .S  .S  .S  .S  .S  .S  .S  .S  .S
"""
VERSION_1_THREE_MAP = (
    _rows(4, "3N") + _rows(2, "2C") + _RIVER.replace("=", "=2C") + _rows(2, "2C") + _rows(4, "1S")
)
FOUR_MAP = _rows(6, "2N", "4N") + _RIVER + _rows(6, "1S", "3S")


@lru_cache(maxsize=16)
def read_map(text: str, army_sizes: tuple[int, ...]) -> Board:
    numbered = ((number, line.partition("#")[0].split()) for number, line in enumerate(text.split("\n"), 1))
    lines = [(number, words) for number, words in numbered if words]
    if not lines:
        raise InputError("line 1: the map has no squares")
    if len(lines) > MOST_ROWS:
        raise InputError(f"line {lines[MOST_ROWS][0]}: a map has at most {MOST_ROWS} rows")
    cells, line_of = {}, {}
    width = len(lines[0][1])
    for index, (number, words) in enumerate(lines):
        if len(words) > len(COLUMNS):
            raise InputError(f"line {number}: a map has at most {len(COLUMNS)} columns, not {len(words)}")
        if len(words) != width:
            raise InputError(f"line {number}: has {len(words)} squares, and line {lines[0][0]} has {width}")
        for column, word in enumerate(words):
            square = square_at(column, len(lines) - index)
            cells[square], line_of[square] = _read_cell(word, number, len(army_sizes)), number
    board = Board(cells)
    _check_zones(board, army_sizes, line_of)
    return board


def write_map(board: Board) -> str:
    """The board's canonical text, so that a comment or spacing in a map changes no match's key."""
    words = {
        square: f"{cell.terrain}{cell.zone or ''}{cell.camp}".removeprefix(LAND) or LAND
        for square, cell in board.cells.items()
    }
    width = max(map(len, words.values()))
    rows = (
        " ".join(words[square].ljust(width) for square in board.row(row)) for row in range(board.rows, 0, -1)
    )
    return "".join(row.rstrip() + "\n" for row in rows)


def _read_cell(word: str, line: int, seats: int) -> Cell:
    if word == RIVER:
        return Cell(RIVER, 0, "")
    if not (parts := _SQUARE.fullmatch(word.upper())):
        raise InputError(
            f"line {line}: {quote(word)} is not a square; write ~ for river, . for land or = for a bridge, "
            "then a seat and a camp's letter, as in 1S or =2C, with spaces between squares"
        )
    zone = int(parts[2] or 0)
    if zone > seats:
        raise InputError(
            f"line {line}: {quote(word)} is in seat {zone}'s zone, and this mode has {seats} seats"
        )
    return Cell(parts[1] or LAND, zone, parts[3])


def _check_zones(board: Board, army_sizes: Sequence[int], line_of: dict[int, int]) -> None:
    for seat, size in enumerate(army_sizes, 1):
        zone = board.zones.get(seat, ())
        if len(zone) < size:
            line = min(line_of[square] for square in zone or line_of)
            raise InputError(
                f"line {line}: seat {seat}'s zone has {len(zone)} squares, and its army needs {size}"
            )
    first = board.zones[1][0]
    joined, front = {first}, {first}
    while front := {to for square in front for to, _, _ in board.neighbours[square]} - joined:
        joined |= front
    for seat, zone in board.zones.items():
        if cut_off := [square for square in zone if square not in joined]:
            raise InputError(
                f"line {line_of[cut_off[0]]}: the river cuts {NAME[cut_off[0]]}, in seat {seat}'s zone, "
                f"off from {NAME[first]}; add a bridge"
            )
