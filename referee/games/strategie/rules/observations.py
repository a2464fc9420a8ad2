"""The events of Stratégie, and what each viewer may see of a position.

The move `end` has no event of its own, because that would let others tell a cavalier from a soldier.
"""

from functools import lru_cache
from typing import NamedTuple

from referee.game.contract import OMNISCIENT
from referee.games.strategie.rules.kinds import ACTIONS, SCOUT
from referee.games.strategie.rules.position import HIDDEN, Piece, Position


def masked(position: Position, viewer: int) -> Position:
    """The position with nothing left in it that the viewer may not know."""
    if viewer == OMNISCIENT or position.ending:
        return position
    pieces = {
        square: piece if piece.seat == viewer or piece.revealed else _hidden(piece)
        for square, piece in sorted(position.pieces.items())
        if piece.seat == viewer or not position.deploying
    }
    return position._replace(pieces=pieces)


@lru_cache(maxsize=1 << 12)
def _hidden(piece: Piece) -> Piece:
    return piece._replace(kind=HIDDEN)


def ruled_out(piece: Piece, kinds: tuple[str, ...]) -> list[str]:
    """The kinds, among these, that anyone who has watched the piece knows it cannot be."""
    return [
        kind
        for kind in kinds
        if ACTIONS[kind] < piece.most_steps
        or kind in piece.passed_over
        or (piece.survived_blast and kind != SCOUT)
    ]


class Placed(NamedTuple):
    """The event of a piece being deployed. No other seat is told of it."""

    seat: int
    square: int
    kind: str


class Stepped(NamedTuple):
    """The event of a piece moving by one square."""

    seat: int
    origin: int
    target: int
    advance: bool = False
    """Whether it is the free step onto a beaten piece's square."""


class Attacked(NamedTuple):
    """The event of an attack, which reveals the kinds of both pieces."""

    seat: int
    origin: int
    target: int
    attacker: str
    defender_seat: int
    defender: str


class Blasted(NamedTuple):
    """The event of a mine exploding."""

    square: int


class Sacrificed(NamedTuple):
    """The event of a scout being given up to search its camp for an enemy of one kind."""

    seat: int
    square: int
    kind: str
    found: int
    """Where the piece that it revealed stands, or 0."""


class Removed(NamedTuple):
    """The event of a piece leaving the board."""

    seat: int
    square: int
    kind: str


class PutOut(NamedTuple):
    """The event of a seat being eliminated because its flag fell."""

    seat: int


class TurnEnded(NamedTuple):
    """The event of a seat's turn ending, for whatever reason."""

    seat: int


class Skipped(NamedTuple):
    """The event of a seat missing its turn because it has no legal action."""

    seat: int


Event = Placed | Stepped | Attacked | Blasted | Sacrificed | Removed | PutOut | TurnEnded | Skipped
