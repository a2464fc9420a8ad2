"""The points of a Go board, as OpenSpiel and as SGF name them."""

import re
from string import ascii_lowercase

from referee.game.contract import OMNISCIENT, State
from referee.inputs.errors import InputError
from referee.inputs.values import quote

PASS = "PASS"
_COLUMNS = "abcdefghjklmnopqrst"
"""OpenSpiel's. SGF does not skip the i, and counts its rows from the top."""
_ROW = re.compile(r"^ ?(\d+) ([+XO]+)$", re.MULTILINE)


def from_sgf(value: str, size: int) -> str:
    letters = ascii_lowercase[:size]
    if len(value) != 2 or not set(value) <= set(letters):
        raise InputError(f"{quote(value)} is not a point of a board of size {size}")
    return f"{_COLUMNS[letters.index(value[0])]}{size - letters.index(value[1])}"


def to_sgf(point: str, size: int) -> str:
    if point == PASS:
        return ""
    return ascii_lowercase[_COLUMNS.index(point[0])] + ascii_lowercase[size - int(point[1:])]


def occupied_points(state: State) -> list[str]:
    rows = _ROW.findall(state.observe(OMNISCIENT).view["text"])
    return [
        f"{_COLUMNS[column]}{number}"
        for number, row in rows
        for column, mark in enumerate(row)
        if mark != "+"
    ]
