"""Pairing algorithms, which group players, numbered from 0, into tables."""

import math
import random
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import combinations, count

Group = tuple[int, ...]
Meetings = Counter[tuple[int, int]]
"""How often each pair of players has met. A pair has its lower number first."""

_SEARCH_STEPS = 20_000


def berger(players: int) -> Iterator[list[Group]]:
    """The rounds of FIDE's Berger tables.

    With an odd number of players, one sits out each round: the one who would meet the missing highest number.
    """
    circle = players - 1 + players % 2
    for number in range(circle):
        pivot = number * (circle + 1) // 2 % circle
        pairs: list[Group] = [(circle, pivot) if number % 2 else (pivot, circle)]
        pairs += [((pivot + gap) % circle, (pivot - gap) % circle) for gap in range(1, (circle + 1) // 2)]
        yield [pair for pair in pairs if players not in pair]


def count_groups(players: int, size: int, most: int | None) -> int:
    every = math.comb(players, size)
    return min(every, most or every)


def groups(players: int, size: int, most: int | None = None) -> Iterable[Group]:
    """All possible tables or, if there are more than `most`, that many with pairs meeting about equally
    often.
    """
    if most is not None and most < math.comb(players, size):
        return _balanced(players, size, most)
    if size == 2:
        return (pair for pairs in berger(players) for pair in pairs)
    return combinations(range(players), size)


def pairs_in(group: Iterable[int]) -> Iterator[tuple[int, int]]:
    return combinations(sorted(group), 2)


def neighbours(order: Sequence[int], size: int, met: Meetings) -> list[Group]:
    """Tables of players who are near each other in the order, and have met as little as can be found."""
    tolerances = (2**power - 1 for power in count())
    return next(filter(None, (_search(order, size, met, tolerance) for tolerance in tolerances)))


def _search(order: Sequence[int], size: int, met: Meetings, tolerance: int) -> list[Group] | None:
    """Search depth first, for a bounded number of steps, for tables with at most `tolerance` earlier
    meetings.
    """
    tables: list[Group] = []
    stack = [(order, combinations(order[1:], size - 1))]
    for _ in range(_SEARCH_STEPS + len(order)):
        left, choices = stack[-1]
        if (others := next(choices, None)) is None:
            if not tables:
                return None
            del stack[-1], tables[-1]
        elif sum(map(met.__getitem__, pairs_in(table := (left[0], *others)))) <= tolerance:
            tables.append(table)
            if not (rest := [player for player in left if player not in table]):
                return tables
            stack.append((rest, combinations(rest[1:], size - 1)))
    return None


@cache
def _balanced(players: int, size: int, wanted: int) -> list[Group]:
    """Choose `wanted` distinct tables.

    Players are first spread so that all sit at about as many tables, and then swapped between tables so that
    pairs meet about equally often.
    """
    uniform = random.Random(0).random  # the one method whose sequence Python promises never to change

    def random_below(limit: int) -> int:
        return int(uniform() * limit)

    tables: dict[Group, None] = {}
    appearances = [0] * players
    while len(tables) < wanted:
        # The noise grows only while the table that comes up has already been chosen.
        for noise in count(1):
            queue = sorted(
                range(players), key=lambda player: appearances[player] + uniform() * (1 + noise // 50)
            )
            if (table := tuple(sorted(queue[:size]))) not in tables:
                break
        tables[table] = None
        for player in table:
            appearances[player] += 1
    chosen, met = list(tables), Counter(pair for table in tables for pair in pairs_in(table))

    def exchange(old: Sequence[Group], new: Sequence[Group]) -> int:
        """Update `met` for a change of tables. Returns how much the sum of its squared counts grew."""
        growth = 0
        for sign, group in (*((-1, table) for table in old), *((1, table) for table in new)):
            for pair in pairs_in(group):
                growth += 2 * sign * met[pair] + 1
                met[pair] += sign
        return growth

    for _ in range(min(1000 * wanted, 5 * _SEARCH_STEPS)):
        places = random_below(wanted), random_below(wanted)
        old = [chosen[place] for place in places]
        swapped = {table[random_below(size)] for table in old}
        new = [tuple(sorted(swapped.symmetric_difference(table))) for table in old]
        if any(len(table) != size or table in tables for table in new):
            continue
        if exchange(old, new) > 0:
            exchange(new, old)
            continue
        for place, before, after in zip(places, old, new, strict=True):
            del tables[before]
            tables[after], chosen[place] = None, after
    return chosen
