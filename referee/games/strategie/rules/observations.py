"""What a viewer is told in Stratégie. Saying `end` is no event: it would tell a cavalier from a soldier."""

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
    """Those of the kinds that anyone who watched the piece knows it not to be."""
    return [
        kind
        for kind in kinds
        if ACTIONS[kind] < piece.most_steps
        or kind in piece.passed_over
        or (piece.survived_blast and kind != SCOUT)
    ]


class Placed(NamedTuple):
    """Told to its own seat alone."""

    seat: int
    square: int
    kind: str


class Stepped(NamedTuple):
    seat: int
    origin: int
    target: int
    advance: bool = False
    """Whether it is the free step onto a beaten piece's square."""


class Attacked(NamedTuple):
    seat: int
    origin: int
    target: int
    attacker: str
    defender_seat: int
    defender: str


class Blasted(NamedTuple):
    square: int


class Sacrificed(NamedTuple):
    seat: int
    square: int
    kind: str
    found: int
    """Where the piece that it revealed stands, or 0."""


class Removed(NamedTuple):
    seat: int
    square: int
    kind: str


class PutOut(NamedTuple):
    seat: int


class TurnEnded(NamedTuple):
    seat: int


class Skipped(NamedTuple):
    seat: int


Event = Placed | Stepped | Attacked | Blasted | Sacrificed | Removed | PutOut | TurnEnded | Skipped
