"""The notation of walks, such as an attacker's `c1-e5:6` and the hawk's `d13-c7:7xc9xd10`."""

from functools import cache, lru_cache
from typing import NamedTuple

from referee.games.epervier.move_text import parse_walk
from referee.games.epervier.rules.board import HIGHEST, NAME, SQUARE, names
from referee.games.epervier.rules.walks import open_board_reach

PASS = "pass"


class Walk(NamedTuple):
    """One piece's move. Its squares are bitboards, and `captured` is the set of pawns that the hawk took."""

    origin: int
    target: int
    pips: int
    captured: int


class WalkTexts:
    """The texts of all walks from one square with one number of pips, computed once and then reused."""

    __slots__ = ("_indexes", "_targets", "_texts")

    def __init__(self, origin: int, pips: int) -> None:
        self._targets = open_board_reach(origin, pips)
        self._texts = [f"{NAME[origin]}-{target}:{pips}" for target in names(self._targets)]
        self._indexes = bytes((self._targets & square - 1).bit_count() for square in HIGHEST)
        """The index in `_texts` of each target, looked up by the target's `bit_length()`."""

    def write(self, targets: int, moves: list[str]) -> None:
        """Append the walks to these targets to `moves`.

        Most targets of an empty board are usually reachable, so it is fastest to append them all and then
        delete the others.
        """
        start = len(moves)
        moves += self._texts
        missing = self._targets ^ targets
        while last := missing.bit_length():
            missing ^= HIGHEST[last]
            del moves[start + self._indexes[last]]

    def write_captures(self, walks: dict[int, int]) -> list[str]:
        """The texts of the hawk's captures. `walks` maps each set of captured pawns to its targets."""
        texts, indexes, moves = self._texts, self._indexes, []
        for captured in sorted(walks, reverse=True):
            targets, captures = walks[captured], _captures(captured)
            while last := targets.bit_length():
                targets ^= HIGHEST[last]
                moves.append(texts[indexes[last]] + captures)
        moves.reverse()
        return moves


walk_texts = cache(WalkTexts)


@lru_cache(maxsize=1 << 14)
def read_walk(text: str) -> Walk:
    origin, target, pips, captures = parse_walk(text)
    return Walk(SQUARE[origin], SQUARE[target], pips, sum(map(SQUARE.__getitem__, captures)))


@lru_cache(maxsize=1 << 13)
def _captures(captured: int) -> str:
    return "".join(["x" + name for name in names(captured)])
