"""The best play of every roll at once. The layouts of all rolls go through the network in one or two batches.

It follows `hawk_rolls` and `attacker_rolls` in training/self_play.cpp, which made the network's targets.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from referee.games.epervier.expert.network import ABSENT, HAWK, SQUARES, Floats, Integers
from referee.games.epervier.expert.situation import Situation
from referee.games.epervier.expert.valuation import IN_PLAY, Valuation
from referee.games.epervier.rules.board import FIELD, around
from referee.games.epervier.rules.walks import attacker_reach, may_stand, sprint_target

ROLLS = tuple((low, high) for low in range(1, 7) for high in range(low, 7))
CHANCES = np.array([(1 if low == high else 2) / 36 for low, high in ROLLS], np.float32)

_LOW, _HIGH = np.array(ROLLS).T
_MOST_PIPS = 12
_SHORTLIST, _SHORTLIST_PER_PAWN = 6, 2
"""How many walks of each die are tried as halves of a split roll: in all, and by one pawn."""

Flags = NDArray[np.bool_]


class BestPlays(NamedTuple):
    """A layout and a row of values for each of `ROLLS`."""

    layouts: Integers
    values: Floats
    tried: int
    """How many layouts were valued to find them."""


def best_plays(valuation: Valuation, situation: Situation) -> BestPlays:
    return (_hawk_plays if situation.mover == HAWK else _attacker_plays)(valuation, situation)


def _hawk_plays(valuation: Valuation, situation: Situation) -> BestPlays:
    """Walks that capture two pawns fewer than the roll allows are left out."""
    ends: dict[int, list[int]] = {}
    for pips, walks in enumerate(_hawk_walks(situation), 1):
        most = max(map(int.bit_count, walks))
        for captured, targets in walks.items():
            if pips > 1 and captured.bit_count() >= most - 1:
                ends.setdefault(captured, [0] * (_MOST_PIPS + 1))[pips] = targets
    reached = _unpack(list(ends.values()))
    sets, targets_of = np.nonzero(reached.any(axis=1))
    taken = np.array([[captured >> pawn & 1 for captured in ends] for pawn in situation.pawns], bool)
    layouts = situation.layouts(len(sets))
    layouts[:-1][taken[:, sets]] = ABSENT
    layouts[-1] = targets_of
    values = valuation.values(situation, layouts)
    merits = np.where(reached[sets, :, targets_of].T, valuation.merits(values, HAWK), -np.inf)
    best = merits.argmax(axis=1)[_LOW + _HIGH]
    return BestPlays(layouts[:, best], values[best], len(values))


def _hawk_walks(situation: Situation) -> Iterator[dict[int, int]]:
    """The rules' `hawk_reach` for 1 to 12 pips, in one pass."""
    hawk = 1 << situation.hawk
    prey = (situation.occupied ^ hawk) & FIELD
    walks = {0: hawk}
    for pips in range(1, _MOST_PIPS + 1):
        longer: dict[int, int] = {}
        for captured, front in walks.items():
            front = around(front)
            caught = front & (prey ^ captured)
            if front := front ^ caught:
                longer[captured] = longer.get(captured, 0) | front
            while pawn := caught & -caught:
                caught ^= pawn
                longer[captured | pawn] = longer.get(captured | pawn, 0) | pawn
        walks = longer
        stays = may_stand(hawk, pips, situation.options.wait_on_line)
        yield walks | {0: walks.get(0, 0) | hawk} if stays else walks


def _attacker_plays(valuation: Valuation, situation: Situation) -> BestPlays:
    """A split roll pairs only the walks that look best alone, and ignores that each may block the other."""
    own = [
        row
        for row, (pawn, team) in enumerate(zip(situation.pawns, situation.teams, strict=True))
        if team == situation.mover and IN_PLAY[pawn]
    ]
    reached = _unpack([_pawn_reach(situation, 1 << situation.pawns[row]) for row in own])
    walkers, targets = np.nonzero(reached.any(axis=1))
    rows = np.array(own)[walkers]
    singles = situation.layouts(len(rows))
    singles[rows, np.arange(len(rows))] = targets
    single_values = valuation.values(situation, singles)
    single_merits = valuation.merits(single_values, situation.mover)
    by_pips = np.where(reached[walkers, :, targets].T, single_merits, -np.inf)

    shortlists, listed = _shortlists(by_pips[:7], walkers)
    firsts, seconds = shortlists[_LOW, :, None], shortlists[_HIGH, None, :]
    paired = listed[_LOW, :, None] & listed[_HIGH, None, :] & (targets[firsts] != targets[seconds])
    is_double = (_LOW == _HIGH)[:, None, None]
    paired &= np.where(is_double, rows[firsts] < rows[seconds], rows[firsts] != rows[seconds])
    rolls, first_places, second_places = paired.nonzero()
    first, second = shortlists[_LOW[rolls], first_places], shortlists[_HIGH[rolls], second_places]
    splits = singles[:, first]
    splits[rows[second], np.arange(len(second))] = targets[second]
    split_values = valuation.values(situation, splits)

    merits = np.full((len(ROLLS), len(rows) + len(rolls)), -np.inf, np.float32)
    merits[:, : len(rows)] = by_pips[_LOW + _HIGH]
    merits[rolls, len(rows) + np.arange(len(rolls))] = valuation.merits(split_values, situation.mover)
    for roll in np.flatnonzero(merits.max(axis=1) == -np.inf):  # one die is played, or else none
        one_die = np.maximum(by_pips[_LOW[roll]], by_pips[_HIGH[roll]])
        merits[roll, : len(rows)] = one_die if one_die.max() > -np.inf else by_pips[0]
    best = merits.argmax(axis=1)
    layouts, values = np.hstack([singles, splits]), np.vstack([single_values, split_values])
    return BestPlays(layouts[:, best], values[best], len(values))


def _pawn_reach(situation: Situation, pawn: int) -> list[int]:
    """Where the pawn may end, for 0 to 12 pips."""
    others = situation.occupied ^ pawn
    reach = attacker_reach(pawn, _MOST_PIPS, others)
    if may_stand(pawn, 2, situation.options.wait_on_line):
        reach[::2] = [targets | pawn for targets in reach[::2]]
    reach[_MOST_PIPS] |= sprint_target(pawn, others, situation.options.sprint_jumps)
    return reach


def _shortlists(merits: NDArray[np.floating], walkers: Integers) -> tuple[Integers, Flags]:
    """For each die, its best walks, and which places of that list hold a legal walk."""
    dice = np.arange(len(merits))[:, None]
    order = np.argsort(-merits, axis=1, kind="stable")
    by_pawn = walkers[order][:, :, None] == np.arange(walkers[-1] + 1)
    place_for_pawn = by_pawn.cumsum(axis=1, dtype=np.int16)[by_pawn].reshape(order.shape)
    wanted = (place_for_pawn <= _SHORTLIST_PER_PAWN) & (merits[dice, order] > -np.inf)
    places = np.argsort(~wanted, axis=1, kind="stable")[:, :_SHORTLIST]
    return order[dice, places], wanted[dice, places]


def _unpack(boards: Sequence[Sequence[int]]) -> Flags:
    """Turns a table of bitboards into an array with a last axis of squares."""
    packed = b"".join([board.to_bytes(SQUARES // 8, "little") for row in boards for board in row])
    bits = np.unpackbits(np.frombuffer(packed, np.uint8), bitorder="little")
    return bits.view(np.bool_).reshape(len(boards), -1, SQUARES)
