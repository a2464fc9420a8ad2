"""What a viewer is told in Épervier, where nothing is hidden but the dice to come."""

from enum import StrEnum
from typing import NamedTuple

from referee.games.epervier.rules.notation import Walk
from referee.games.epervier.rules.position import Position


class Phase(StrEnum):
    SQUARE = "square"
    COLOUR = "colour"
    WALK = "walk"
    OVER = "over"


class View(NamedTuple):
    phase: Phase
    round: int
    hawk_turns: int
    position: Position
    grid: tuple[tuple[int | None, ...], ...]
    """The finished rounds."""


class RoundBegan(NamedTuple):
    round: int
    hawk_seat: int


class Picked(NamedTuple):
    seat: int
    choice: str
    """The hawk's square or a colour."""


class Rolled(NamedTuple):
    seat: int
    dice: tuple[int, int]


class Walked(NamedTuple):
    seat: int
    walk: Walk


class Blocked(NamedTuple):
    seat: int


class BlockedOut(NamedTuple):
    square: int


class RoundEnded(NamedTuple):
    round: int
    points: tuple[int | None, ...]


Event = RoundBegan | Picked | Rolled | Walked | Blocked | BlockedOut | RoundEnded
