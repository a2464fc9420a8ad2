"""A parser for the text of a walk.

It imports none of the rules, so a bot that uses it still starts quickly.
"""

from functools import lru_cache
from typing import NamedTuple


class WalkText(NamedTuple):
    """The parts of a move such as `d13-c7:7xc9xd10`."""

    origin: str
    target: str
    pips: int
    captures: tuple[str, ...]


@lru_cache(maxsize=1 << 15)
def parse_walk(move: str) -> WalkText:
    walk, *captures = move.split("x")
    squares, pips = walk.split(":")
    origin, target = squares.split("-")
    return WalkText(origin, target, int(pips), tuple(captures))
