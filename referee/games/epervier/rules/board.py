"""The 8 × 13 board as bitboards: a set of squares is an int, and a square is an int with one bit.

Bits run up each column in turn (a1, a2 … a13, b1 …), so their order is the notation's: by column, then row.
"""

COLUMNS = "abcdefgh"
ROWS = 13

SQUARE = {
    f"{column}{row + 1}": 1 << (index * ROWS + row)
    for index, column in enumerate(COLUMNS)
    for row in range(ROWS)
}
NAME = {square: name for name, square in SQUARE.items()}
HIGHEST = (0, *NAME)
"""The last square of a set, indexed by the set's `bit_length()`.

In Python this is much faster than finding the first square with `x & -x`.
"""

START = sum(SQUARE[f"{column}1"] for column in COLUMNS)
FINISH = START << (ROWS - 1)
BOARD = sum(NAME)
BELOW_FINISH = BOARD ^ FINISH
FIELD = BELOW_FINISH ^ START
"""Rows 2 to 12, where pieces walk."""

FILES = tuple(((1 << ROWS) - 1) << (index * ROWS) for index in range(len(COLUMNS)))
"""The squares of each column."""


def around(squares: int) -> int:
    """The field squares one step from any of these.

    From the start or the finish line, that is only the square straight ahead.
    """
    return (squares << 1 | squares >> 1 | squares << ROWS | squares >> ROWS) & FIELD


def each(squares: int) -> list[int]:
    """The squares in the set, in order."""
    found = []
    while squares:
        found.append(square := HIGHEST[squares.bit_length()])
        squares ^= square
    found.reverse()
    return found


def names(squares: int) -> list[str]:
    return [NAME[square] for square in each(squares)]


def column_of(square: int) -> int:
    return (square.bit_length() - 1) // ROWS


def row_of(square: int) -> int:
    return (square.bit_length() - 1) % ROWS + 1
