"""The ways to finish a turn whose dice are known, each with its value."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from referee.games.epervier.expert.network import ABSENT, HAWK, SQUARES, Floats, Integers
from referee.games.epervier.expert.situation import NUMBER, Situation
from referee.games.epervier.expert.valuation import IN_PLAY, Valuation
from referee.games.epervier.rules.board import NAME, ROWS, each
from referee.games.epervier.rules.notation import PASS
from referee.games.epervier.rules.walks import attacker_reach, may_stand

_COLUMN, _ROW = np.divmod(np.arange(SQUARES), ROWS)
_DISTANCE = abs(_COLUMN[:, None] - _COLUMN) + abs(_ROW[:, None] - _ROW)
_NO_PAWN = -1


class Plans(NamedTuple):
    """Ways to finish the turn. Every move begins at least one of them."""

    moves: Integers
    """The first move of each plan, as its index in the list of moves."""
    second_pawns: Integers
    """The pawn that plays the other half of a split roll, or -1."""
    layouts: Integers
    merits: Floats

    def joined(self, other: "Plans") -> "Plans":
        return Plans(
            np.concatenate([self.moves, other.moves]),
            np.concatenate([self.second_pawns, other.second_pawns]),
            np.hstack([self.layouts, other.layouts]),
            np.concatenate([self.merits, other.merits]),
        )

    def chosen(self, indices: Integers) -> "Plans":
        return Plans(
            self.moves[indices], self.second_pawns[indices], self.layouts[:, indices], self.merits[indices]
        )

    def move_merits(self, count: int) -> Floats:
        """The merit of each of the `count` moves, which is that of its best plan."""
        merits = np.full(count, -np.inf, np.float32)
        np.maximum.at(merits, self.moves, self.merits)
        return merits


class Planner:
    """Makes the plans for one decision."""

    def __init__(
        self, valuation: Valuation, situation: Situation, dice: Sequence[int], moves: Sequence[str]
    ) -> None:
        self._valuation = valuation
        self._situation = situation
        self._squares = np.array(situation.pawns)
        self._occupied = situation.occupied
        self._moves = moves
        self._total = sum(dice)
        self._origins, self._targets, self._pips = np.array([_read(move) for move in moves]).T
        self._pawns = (self._origins[:, None] == self._squares).argmax(axis=1)
        self._layouts = self._after_each_move()

    def plans(self, shortlist: int, thorough: int) -> Plans:
        """Each first half of a split roll is paired with the `shortlist` walks that look best alone.

        The `thorough` first halves that come out best are then paired with every legal second half.
        """
        count = len(self._moves)
        alone = self._valued(np.arange(count), np.full(count, _NO_PAWN), self._layouts)
        halves = np.flatnonzero(self._pips < self._total)
        if not len(halves) or self._moves[0] == PASS:
            return alone
        plans = self._with_shortlist(halves, alone.merits, shortlist)
        merits = plans.move_merits(count)[halves]
        unpaired = halves[merits == -np.inf]
        best = halves[np.argsort(-merits, kind="stable")[:thorough]]
        if wanted := sorted({*best.tolist(), *unpaired.tolist()}):
            plans = plans.joined(self._with_every_second_half(wanted))
        whole_turns = np.flatnonzero(np.bincount(plans.moves, minlength=count) == 0)
        return plans.joined(alone.chosen(whole_turns))

    def texts(self, plans: Plans, index: int) -> list[str]:
        """The one or two moves of a plan."""
        move, pawn = plans.moves[index], plans.second_pawns[index]
        if pawn == _NO_PAWN:
            return [self._moves[move]]
        origin, target = NAME[1 << self._situation.pawns[pawn]], NAME[1 << int(plans.layouts[pawn, index])]
        return [self._moves[move], f"{origin}-{target}:{self._total - self._pips[move]}"]

    def _after_each_move(self) -> Integers:
        layouts = self._situation.layouts(len(self._moves))
        if self._situation.mover == HAWK:
            layouts[-1] = self._targets
            row_of = {NAME[1 << pawn]: row for row, pawn in enumerate(self._situation.pawns)}
            for column, move in enumerate(self._moves):
                for square in move.split("x")[1:]:
                    layouts[row_of[square], column] = ABSENT
        elif self._moves[0] != PASS:
            layouts[self._pawns, np.arange(len(self._moves))] = self._targets
        return layouts

    def _with_shortlist(self, halves: Integers, merits: Floats, length: int) -> Plans:
        pairs = [np.empty((2, 0), np.int64)]
        for die in sorted(set(self._pips[halves].tolist())):
            others = halves[self._pips[halves] == self._total - die]
            others = others[np.argsort(-merits[others], kind="stable")]
            # No pawn has more than two walks on the list, so that every pawn's first half finds a partner.
            same_pawn = self._pawns[others, None] == self._pawns[others]
            others = others[np.tril(same_pawn).sum(axis=1) <= 2][: length + 2]
            firsts = halves[self._pips[halves] == die]
            fits = self._pawns[firsts, None] != self._pawns[others]
            fits &= self._targets[firsts, None] != self._targets[others]
            first_places, other_places = (fits & (fits.cumsum(axis=1) <= length)).nonzero()
            pairs.append(np.stack([firsts[first_places], others[other_places]]))
        first, second = np.hstack(pairs)

        # A first half can block a second only if it ends on one of the ways that the second could take.
        block = self._targets[first]
        detour = _DISTANCE[self._origins[second], block] + _DISTANCE[block, self._targets[second]]
        legal = detour > self._pips[second]
        for index in np.flatnonzero(~legal).tolist():
            reach = self._second_reach(first[index], self._pawns[second[index]])
            legal[index] = reach >> int(self._targets[second[index]]) & 1
        first, second = first[legal], second[legal]
        return self._splits(first, self._pawns[second], self._targets[second])

    def _with_every_second_half(self, halves: Sequence[int]) -> Plans:
        own = np.flatnonzero(IN_PLAY[self._squares] & np.equal(self._situation.teams, self._situation.mover))
        splits = [
            (move, pawn, target.bit_length() - 1)
            for move in halves
            for pawn in own[own != self._pawns[move]].tolist()
            for target in each(self._second_reach(move, pawn))
        ]
        moves, pawns, targets = np.array(splits, np.int64).reshape(-1, 3).T
        return self._splits(moves, pawns, targets)

    def _second_reach(self, move: int, pawn: int) -> int:
        """Where the pawn may go with the die that is left after that move."""
        origin, target, pips = _read(self._moves[move])
        piece, die = 1 << self._situation.pawns[pawn], self._total - pips
        others = self._occupied ^ piece ^ 1 << origin | 1 << target
        stays = piece if may_stand(piece, die, self._situation.options.wait_on_line) else 0
        return attacker_reach(piece, die, others)[die] | stays

    def _splits(self, moves: Integers, pawns: Integers, targets: Integers) -> Plans:
        layouts = self._layouts[:, moves]
        layouts[pawns, np.arange(len(moves))] = targets
        return self._valued(moves, pawns, layouts)

    def _valued(self, moves: Integers, second_pawns: Integers, layouts: Integers) -> Plans:
        values = self._valuation.values(self._situation, layouts)
        return Plans(moves, second_pawns, layouts, self._valuation.merits(values, self._situation.mover))


@lru_cache(maxsize=1 << 15)
def _read(move: str) -> tuple[int, int, int]:
    """A move's origin, target and pips."""
    if move == PASS:
        return 0, 0, 0
    origin, _, rest = move.partition("-")
    target, _, pips = rest.partition("x")[0].partition(":")
    return NUMBER[origin], NUMBER[target], int(pips)
