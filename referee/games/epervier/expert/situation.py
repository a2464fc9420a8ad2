"""A round at the start of a turn, with its squares and teams numbered as the network numbers them."""

from typing import NamedTuple

import numpy as np

from referee.games.epervier.expert.network import ABSENT, HAWK, Integers
from referee.games.epervier.lookahead import options_of
from referee.games.epervier.rules.board import NAME, each
from referee.games.epervier.rules.observations import View
from referee.games.epervier.rules.options import Options
from referee.v1.referee_pb2 import MatchStart, Turn

NUMBER = {name: square.bit_length() - 1 for square, name in NAME.items()}
"""Each square's number, by its name."""


class Situation(NamedTuple):
    """Where the pieces stand, who is to play, and how many turns the hawk has left.

    Many ways to move the pieces are held as one array of *layouts*. It has a column for each layout, a row
    for each of `pawns`, and a last row for the hawk.
    """

    options: Options
    pawns: tuple[int, ...]
    """Those on the finish line are included."""
    teams: tuple[int, ...]
    """The team of each pawn."""
    hawk: int
    mover: int
    turns_left: int
    """It is 0 once the round is over, for whatever reason."""

    @classmethod
    def of_turn(cls, match: MatchStart, turn: Turn) -> "Situation":
        options, view = options_of(match), turn.view.epervier
        return cls(
            options,
            pawns=tuple(NUMBER[pawn.square] for pawn in view.attackers),
            teams=tuple(team_of(pawn.seat, view.hawk_seat, match.seats) for pawn in view.attackers),
            hawk=NUMBER.get(view.hawk, ABSENT),
            mover=team_of(view.to_move, view.hawk_seat, match.seats),
            turns_left=options.max_turns - view.hawk_turns,
        )

    @classmethod
    def of_view(cls, view: View) -> "Situation":
        options, hawk_seat, hawk, attackers, mover, *_ = view.position
        seats = len(attackers)
        pawns = [(seat, pawn) for seat, own in enumerate(attackers, 1) for pawn in each(own)]
        return cls(
            options,
            pawns=tuple(pawn.bit_length() - 1 for _, pawn in pawns),
            teams=tuple(team_of(seat, hawk_seat, seats) for seat, _ in pawns),
            hawk=hawk.bit_length() - 1,
            mover=team_of(mover, hawk_seat, seats),
            turns_left=options.max_turns - view.hawk_turns,
        )

    @property
    def occupied(self) -> int:
        """The bitboard of all the pieces."""
        return sum(1 << square for square in (*self.pawns, self.hawk))

    @property
    def turns_left_after(self) -> int:
        """How many turns the hawk has left once the mover has played."""
        return self.turns_left - (self.mover == HAWK)

    def layouts(self, count: int) -> Integers:
        """That many copies of the present layout."""
        return np.array([*self.pawns, self.hawk], np.int64)[:, None].repeat(count, axis=1)


def team_of(seat: int, hawk_seat: int, seats: int) -> int:
    return (seat - hawk_seat) % seats
