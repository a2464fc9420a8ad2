"""Walks as text: `c1-e5:6`, and the hawk's `d13-c7:7xc9xd10`."""

from functools import lru_cache
from typing import NamedTuple

from referee.games.epervier.board import FILES, NAME, SQUARE, each, names

PASS = "pass"


class Walk(NamedTuple):
    origin: int
    target: int
    pips: int
    captured: int


@lru_cache(maxsize=1 << 14)
def read_walk(text: str) -> Walk:
    squares, _, rest = text.partition(":")
    origin, _, target = squares.partition("-")
    pips, *captured = rest.split("x")
    return Walk(SQUARE[origin], SQUARE[target], int(pips), sum(SQUARE[name] for name in captured))


@lru_cache(maxsize=1 << 14)
def write_walks(origin: int, targets: int, pips: int) -> tuple[str, ...]:
    """A text for each target. Whole sets often repeat and single columns nearly always: both are cached."""
    texts: tuple[str, ...] = ()
    for file in FILES:
        if targets & file:
            texts += _write_column(origin, targets & file, pips)
    return texts


@lru_cache(maxsize=1 << 12)
def write_captures(captured: int) -> str:
    return "".join("x" + name for name in names(captured))


@lru_cache(maxsize=1 << 15)
def _write_column(origin: int, targets: int, pips: int) -> tuple[str, ...]:
    return tuple(f"{NAME[origin]}-{NAME[target]}:{pips}" for target in each(targets))
