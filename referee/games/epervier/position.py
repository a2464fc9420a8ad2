"""A position within a round, its legal moves and what they do."""

from typing import NamedTuple

from referee.games.epervier.board import FIELD, FINISH, START, each
from referee.games.epervier.notation import PASS, read_walk, write_captures, write_walks
from referee.games.epervier.options import Options
from referee.games.epervier.walks import (
    attacker_reach,
    hawk_reach,
    may_stand,
    sprint_target,
    stranding_squares,
)

_DOUBLE_SIX = (6, 6)


class Position(NamedTuple):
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
        return sum(self.attackers) & ~FINISH

    def moves(self) -> list[str]:
        return self._hawk_moves() if self.seat == self.hawk_seat else self._attacker_moves() or [PASS]

    def play(self, move: str) -> "Position":
        """The position after a legal move. If the turn is over its `dice` are empty and Blockout is done."""
        options, hawk_seat, hawk, attackers, seat, dice, _, _ = self
        if move != PASS:
            origin, target, pips, captured = read_walk(move)
            if seat == hawk_seat:
                hawk = target
                if captured:
                    attackers = tuple([pawns & ~captured for pawns in attackers])
            else:
                own = attackers[seat - 1] & ~origin | target
                attackers = (*attackers[: seat - 1], own, *attackers[seat:])
                if die := sum(dice) - pips:
                    halfway = Position(options, hawk_seat, hawk, attackers, seat, (die,), target)
                    if halfway._stranding(own & ~FINISH & ~target, die, hawk | sum(attackers)) != -1:
                        return halfway
        in_play = sum(attackers) & ~FINISH
        if in_play << 1 == hawk and in_play & START:
            attackers = tuple([pawns & FINISH for pawns in attackers])
            return Position(options, hawk_seat, hawk, attackers, seat, (), blocked_out=in_play)
        return Position(options, hawk_seat, hawk, attackers, seat, ())

    def next_seat(self) -> int:
        """Who plays after this turn: the next seat clockwise that is the hawk or has a pawn in play."""
        seat = self.seat
        while True:
            seat = seat % len(self.attackers) + 1
            if seat == self.hawk_seat or self.attackers[seat - 1] & ~FINISH:
                return seat

    def _hawk_moves(self) -> list[str]:
        pips = sum(self.dice)
        walks = hawk_reach(self.hawk, pips, sum(self.attackers) & FIELD)
        if may_stand(self.hawk, pips, self.options.wait_on_line):
            walks[0] = walks.get(0, 0) | self.hawk
        moves = list(write_walks(self.hawk, walks.pop(0, 0), pips))
        for captured in sorted(walks):
            captures = write_captures(captured)
            moves += [walk + captures for walk in write_walks(self.hawk, walks[captured], pips)]
        return moves

    def _attacker_moves(self) -> list[str]:
        options, dice = self.options, self.dice
        total = sum(dice)
        splits = sorted(set(dice)) if len(dice) == 2 else []
        occupied = self.hawk | sum(self.attackers)
        pawns = self.attackers[self.seat - 1] & ~FINISH & ~self.moved
        moves: list[str] = []
        single_dice: list[tuple[int, int, int]] = []
        for pawn in each(pawns):
            others = occupied ^ pawn
            reach = attacker_reach(pawn, total, others)
            for die in splits:
                targets = reach[die] | pawn if may_stand(pawn, die, options.wait_on_line) else reach[die]
                single_dice.append((pawn, targets, die))
                if targets := targets & ~self._stranding(pawns ^ pawn, total - die, others):
                    moves += write_walks(pawn, targets, die)
            targets = reach[total] | pawn if may_stand(pawn, total, options.wait_on_line) else reach[total]
            if dice == _DOUBLE_SIX:
                targets |= sprint_target(pawn, others, options.sprint_jumps)
            moves += write_walks(pawn, targets, total)
        return moves or [move for walks in single_dice for move in write_walks(*walks)]

    def _stranding(self, pawns: int, die: int, occupied: int) -> int:
        """Where one more piece would leave none of the pawns able to play the die; -1 if none is now."""
        squares = -1
        while pawns and squares:
            pawn = pawns & -pawns
            pawns ^= pawn
            squares &= stranding_squares(pawn, die, occupied ^ pawn, self.options.wait_on_line)
        return squares
