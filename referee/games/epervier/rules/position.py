"""A position within a round, its legal moves and what they do."""

from itertools import product
from typing import NamedTuple

from referee.games.epervier.rules.board import BELOW_FINISH, FIELD, FINISH, HIGHEST, START, each
from referee.games.epervier.rules.notation import PASS, read_walk
from referee.games.epervier.rules.options import Options
from referee.games.epervier.rules.piece_moves import Split, hawk_moves, pawn_moves, within_reach
from referee.games.epervier.rules.walks import stranding_squares, with_clear_way

_SPLITS: dict[tuple[int, ...], tuple[Split, ...]] = {
    dice: tuple((die, 0) for die in sorted(set(dice))) for dice in product(range(1, 7), repeat=2)
}
"""For each roll, the dice that a split roll can start with, and no square barred. One die cannot be split."""
_SPLITS |= {(die,): () for die in range(1, 7)}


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
        options, hawk_seat, hawk, attackers, seat, dice, _, _ = self
        if seat != hawk_seat:
            return self._attacker_moves() or [PASS]
        pips = sum(dice)
        prey = sum(attackers) & FIELD & within_reach(hawk, pips)
        return [*hawk_moves(hawk, pips, prey, options.wait_on_line)]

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
                    rest, occupied = (own ^ target) & BELOW_FINISH, hawk | sum(attackers)
                    if with_clear_way(rest, occupied) or self._stranding(rest, die, occupied) != -1:
                        return Position(options, hawk_seat, hawk, attackers, seat, (die,), target)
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

    def _attacker_moves(self) -> list[str]:
        options, _, hawk, attackers, seat, dice, moved, _ = self
        wait_on_line, sprint_jumps = options.wait_on_line, options.sprint_jumps
        pips, splits, occupied = sum(dice), _SPLITS[dice], hawk | sum(attackers)
        own = (attackers[seat - 1] ^ moved) & BELOW_FINISH
        # The first half of a split roll must leave another pawn able to play the second. Of three pawns with
        # a clear way, one may make the first half and block another, but then the third can still play.
        may_strand = splits and with_clear_way(own, occupied).bit_count() < 3
        moves: list[str] = []
        for pawn in each(own):
            if may_strand:
                rest, others = own ^ pawn, occupied ^ pawn
                splits = tuple([(die, self._stranding(rest, pips - die, others)) for die, _ in splits])
            near = occupied & within_reach(pawn, pips)
            moves += pawn_moves(pawn, pips, splits, near, wait_on_line, sprint_jumps)
        if not moves:  # the whole roll cannot be played, so one die alone may be
            for pawn, (die, _) in product(each(own), splits):
                moves += pawn_moves(pawn, die, (), occupied ^ pawn, wait_on_line, sprint_jumps)
        return moves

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
