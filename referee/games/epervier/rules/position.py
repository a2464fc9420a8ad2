"""A position within a round, its legal moves and what they do."""

from itertools import product
from typing import NamedTuple

from referee.games.epervier.rules.board import BELOW_FINISH, FIELD, FINISH, HIGHEST, START, each
from referee.games.epervier.rules.notation import PASS, read_walk, walk_texts
from referee.games.epervier.rules.options import Options
from referee.games.epervier.rules.walks import (
    attacker_reach,
    hawk_reach,
    may_stand,
    sprint_target,
    stranding_squares,
)

_DOUBLE_SIX = (6, 6)
_FIRST_DICE: dict[tuple[int, ...], list[int]] = {
    dice: sorted(set(dice)) for dice in product(range(1, 7), repeat=2)
}
"""For each roll, the dice that a split roll can start with. A single die cannot be split."""
_FIRST_DICE |= {(die,): [] for die in range(1, 7)}


class Position(NamedTuple):
    """The pieces and the dice at one moment of a round. Squares and sets of squares are bitboards."""

    options: Options
    hawk_seat: int
    hawk: int
    attackers: tuple[int, ...]
    """Each seat's pawns, those on the finish line included. Seat 1 comes first."""
    seat: int
    dice: tuple[int, ...]
    """What `seat` has left to play: empty before the roll and once the turn is over."""
    moved: int = 0
    """Between the halves of a split roll, the pawn that took the first die."""
    blocked_out: int = 0
    """The pawn that Blockout took at the end of this turn."""

    @property
    def in_play(self) -> int:
        """The attackers' pawns that have neither finished nor been captured."""
        return sum(self.attackers) & BELOW_FINISH

    def moves(self) -> list[str]:
        return self._hawk_moves() if self.seat == self.hawk_seat else self._attacker_moves() or [PASS]

    def play(self, move: str) -> "Position":
        """The position after a legal move.

        If the move ends the turn, the new position has no `dice`, and the Blockout rule has been applied.
        """
        options, hawk_seat, hawk, attackers, seat, dice, _, _ = self
        if move != PASS:
            origin, target, pips, captured = read_walk(move)
            if seat == hawk_seat:
                hawk = target
                if captured:
                    attackers = tuple([pawns & ~captured for pawns in attackers])
            else:
                own = attackers[seat - 1] ^ origin | target
                attackers = (*attackers[: seat - 1], own, *attackers[seat:])
                if die := sum(dice) - pips:
                    halfway = Position(options, hawk_seat, hawk, attackers, seat, (die,), target)
                    if halfway._stranding(own & BELOW_FINISH & ~target, die, hawk | sum(attackers)) != -1:
                        return halfway
        in_play = sum(attackers) & BELOW_FINISH
        # Blockout: the only pawn in play is on the start line, and the hawk is right in front of it.
        if in_play << 1 == hawk and in_play & START:
            attackers = tuple([pawns & FINISH for pawns in attackers])
            return Position(options, hawk_seat, hawk, attackers, seat, (), blocked_out=in_play)
        return Position(options, hawk_seat, hawk, attackers, seat, ())

    def next_seat(self) -> int:
        """Who plays after this turn: the next seat clockwise that is the hawk or has a pawn in play."""
        seat = self.seat
        while True:
            seat = seat % len(self.attackers) + 1
            if seat == self.hawk_seat or self.attackers[seat - 1] & BELOW_FINISH:
                return seat

    def _hawk_moves(self) -> list[str]:
        pips = sum(self.dice)
        walks = hawk_reach(self.hawk, pips, sum(self.attackers) & FIELD)
        if may_stand(self.hawk, pips, self.options.wait_on_line):
            walks[0] = walks.get(0, 0) | self.hawk
        texts_by_pips = walk_texts(self.hawk)[pips]
        moves: list[str] = []
        texts_by_pips.write(walks.pop(0, 0), moves)
        return moves + texts_by_pips.write_captures(walks) if walks else moves

    def _attacker_moves(self) -> list[str]:
        options, _, hawk, attackers, seat, dice, moved, _ = self
        total = sum(dice)
        occupied = hawk | sum(attackers)
        own = (attackers[seat - 1] ^ moved) & BELOW_FINISH
        pawns = each(own)
        may_wait = BELOW_FINISH if options.wait_on_line else FIELD
        splits = [(die, self._may_strand(pawns, total - die, occupied)) for die in _FIRST_DICE[dice]]
        moves: list[str] = []
        single_dice: list[tuple[int, int, int]] = []
        for pawn in pawns:
            others, texts_by_pips, stay = occupied ^ pawn, walk_texts(pawn), pawn & may_wait
            reach = attacker_reach(pawn, total, others)
            for die, may_strand in splits:
                targets = reach[die] if die & 1 else reach[die] | stay
                if may_strand:
                    single_dice.append((pawn, targets, die))
                    targets &= ~self._stranding(own ^ pawn, total - die, others)
                if targets:
                    texts_by_pips[die].write(targets, moves)
            targets = reach[total] if total & 1 else reach[total] | stay
            if dice == _DOUBLE_SIX:
                targets |= sprint_target(pawn, others, options.sprint_jumps)
            texts_by_pips[total].write(targets, moves)
        if not moves:  # the whole roll cannot be played, so one die alone may be
            for pawn, targets, die in single_dice:
                walk_texts(pawn)[die].write(targets, moves)
        return moves

    def _may_strand(self, pawns: list[int], die: int, occupied: int) -> bool:
        """Whether the first half of a split roll could leave no other pawn able to play `die`.

        This is a quick test that spares most turns the exact one. It may say True when the answer is no.
        """
        if len(pawns) < 2:
            return True  # there is no other pawn
        # Whichever pawn moves first, two of any three pawns are left (or one of two). The die is stranded
        # only if one square blocks all those that are left, so looking at three pawns is enough.
        wait_on_line = self.options.wait_on_line
        blockers = [stranding_squares(pawn, die, occupied ^ pawn, wait_on_line) for pawn in pawns[:3]]
        if len(blockers) < 3:
            return any(blockers)
        first, second, third = blockers
        return bool(first & second or first & third or second & third)

    def _stranding(self, pawns: int, die: int, occupied: int) -> int:
        """The squares where one more piece would leave none of the pawns able to play the die.

        The result is -1, which is the set of all squares, if none of them can play it even now.
        """
        squares = -1
        while pawns and squares:
            pawn = HIGHEST[pawns.bit_length()]
            pawns ^= pawn
            squares &= stranding_squares(pawn, die, occupied ^ pawn, self.options.wait_on_line)
        return squares
