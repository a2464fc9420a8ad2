"""Who sits where at a table, deal by deal."""

from functools import cache
from itertools import permutations

Seating = tuple[int, ...]
"""For each seat, the index of the table's bot that takes it."""


@cache
def seating_cycle(size: int) -> tuple[tuple[Seating, ...], ...]:
    """The seatings of deal 1, of deal 2 and so on, until they repeat.

    A deal is played in every rotation of one order around the table, so each bot has each seat's dice once.
    The order changes from deal to deal, so that over a cycle each bot sits left of each other equally often.
    """
    return tuple(tuple(order[turn:] + order[:turn] for turn in range(size)) for order in _orders(size))


def _orders(size: int) -> list[Seating]:
    if size == 4:  # no three orders of four put each bot left of each other once, so it takes all six
        return [
            order
            for rest in permutations((1, 2, 3))
            if rest[0] < rest[2]
            for order in ((0, *rest), (0, *rest[::-1]))
        ]
    strides = sorted(range(1, size), key=lambda stride: min(stride, size - stride))
    return [tuple(place * stride % size for place in range(size)) for stride in strides]
