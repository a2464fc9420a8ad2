"""A finished match, as a game is given it to write in one of its own formats."""

from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from referee.game.contract import Json, Rules


class Termination(Enum):
    """The kinds of ending that the usual formats tell apart."""

    RULES = auto()
    RESIGNATION = auto()
    ADJUDICATION = auto()
    TIME = auto()
    FORFEIT = auto()


class SeatedBot(NamedTuple):
    """The bot in one seat. It has no clock if both `move_ms` and `bank_ms` are 0."""

    name: str
    move_ms: int
    bank_ms: int
    increment_ms: int
    search_limits: str
    """Such as `depth=6`."""


class PlayedStep(NamedTuple):
    """A move, or the outcome of a chance."""

    text: str
    ms: float | None = None
    """None unless a bot chose it."""
    evaluation: float | None = None
    """For the mover."""
    mate_in: int | None = None
    """If the evaluation is a mate: in how many moves."""
    depth: int | None = None
    note: str = ""
    """A bot may have written it, so it can hold any of a format's own signs."""


class PlayedMatch(NamedTuple):
    """No text in it has a control character."""

    event: str
    id: str
    deal: int
    rules: Rules
    players: Sequence[SeatedBot]
    opening: str
    position: Json | None
    steps: Sequence[PlayedStep]
    """From the `position`, or else from the game's beginning. The steps of the opening come first."""
    ranks: Sequence[int]
    termination: Termination
    ending: str
    """Why it ended, in words."""
