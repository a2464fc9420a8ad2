"""The legal moves of one piece, as text.

They depend only on the pieces within its reach, and those are often the same from turn to turn and from match
to match. So the latest results are cached.
"""

from functools import cache, lru_cache, reduce
from operator import or_

from referee.games.epervier.rules.notation import walk_texts
from referee.games.epervier.rules.walks import attacker_reach, hawk_reach, may_stand, sprint_target

Split = tuple[int, int]
"""A die that a pawn may play as the first half of a roll, and the squares where it may not stop then."""

_DOUBLE_SIX = 12


@cache
def within_reach(piece: int, pips: int) -> int:
    """The squares on which another piece can change this one's moves."""
    return reduce(or_, attacker_reach(piece, pips, 0)) ^ piece


@lru_cache(maxsize=1 << 13)
def pawn_moves(
    pawn: int, pips: int, splits: tuple[Split, ...], others: int, wait_on_line: bool, sprint_jumps: bool
) -> tuple[str, ...]:
    """The pawn's walks with each of the `splits`, and then those with all the pips."""
    reach, moves = attacker_reach(pawn, pips, others), list[str]()
    if pips == _DOUBLE_SIX:
        reach[pips] |= sprint_target(pawn, others, sprint_jumps)
    for steps, barred in (*splits, (pips, 0)):
        stays = pawn if may_stand(pawn, steps, wait_on_line) else 0
        if targets := (reach[steps] | stays) & ~barred:
            walk_texts(pawn, steps).write(targets, moves)
    return tuple(moves)


@lru_cache(maxsize=1 << 12)
def hawk_moves(hawk: int, pips: int, prey: int, wait_on_line: bool) -> tuple[str, ...]:
    """The hawk's walks that capture nothing, and then its captures."""
    walks, texts, moves = hawk_reach(hawk, pips, prey), walk_texts(hawk, pips), list[str]()
    stays = hawk if may_stand(hawk, pips, wait_on_line) else 0
    texts.write(walks.pop(0, 0) | stays, moves)
    return (*moves, *texts.write_captures(walks))
