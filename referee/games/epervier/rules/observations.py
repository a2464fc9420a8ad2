"""The views and events of Épervier. Nothing is hidden from a viewer but the dice to come."""

from enum import StrEnum
from typing import NamedTuple

from referee.games.epervier.rules.notation import Walk
from referee.games.epervier.rules.position import Position


class Phase(StrEnum):
    """The stage of a round: the hawk picks its square, the attackers pick colours, and then all walk."""

    SQUARE = "square"
    COLOUR = "colour"
    WALK = "walk"
    OVER = "over"


class View(NamedTuple):
    """The match as it stands, which is the same for every viewer."""

    phase: Phase
    round: int
    hawk_turns: int
    position: Position
    grid: tuple[tuple[int | None, ...], ...]
    """The points of the finished rounds."""


class RoundBegan(NamedTuple):
    """The event of a new round starting."""

    round: int
    hawk_seat: int


class Picked(NamedTuple):
    """The event of a seat making its pick at the start of a round."""

    seat: int
    choice: str
    """The hawk's square or a colour."""


class Rolled(NamedTuple):
    """The event of a seat rolling the dice."""

    seat: int
    dice: tuple[int, int]


class Walked(NamedTuple):
    """The event of a seat moving one piece."""

    seat: int
    walk: Walk


class Blocked(NamedTuple):
    """The event of a seat passing because it has no legal walk."""

    seat: int


class BlockedOut(NamedTuple):
    """The event of the Blockout rule removing the last pawn in play."""

    square: int


class RoundEnded(NamedTuple):
    """The event of a round ending, with each seat's points. The hawk's are None."""

    round: int
    points: tuple[int | None, ...]


Event = RoundBegan | Picked | Rolled | Walked | Blocked | BlockedOut | RoundEnded
