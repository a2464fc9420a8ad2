"""What the protocols of engines have in common. A protocol does no I/O: lines go in, and lines come out."""

import difflib
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import ClassVar, NamedTuple

from referee.game.notation import Notation
from referee.inputs.values import quote
from referee.match.clock import SeatClock
from referee.match.faults import FaultCode, Violation
from referee.match.thinking_limits import ThinkingLimits
from referee.protocol.replies import Reply

OptionValues = Mapping[str, str | float]
"""Each value is text as the user wrote it, or the number of a parameter."""


class Search(NamedTuple):
    """A request for a move."""

    turn_id: int
    start: str
    moves: Sequence[str]
    """All the moves since the `start`, in the engine's notation."""
    colour: str
    clocks: Mapping[str, SeatClock]
    """By colour."""
    limits: ThinkingLimits


class EngineProtocol(ABC):
    """The conversation with one engine's process. Each request is answered before the next is made."""

    greeting: ClassVar[str]
    """The first command. Its answer is heard as a `Hello`."""

    def __init__(self, log: Callable[[bytes], None], cores: int = 0) -> None:
        """`log` is given the lines that are no part of the protocol. `cores` is 0 if there is no limit."""
        self._log = log
        self._cores = cores

    @abstractmethod
    def new_game(self, notation: Notation, options: OptionValues) -> list[str] | Violation:
        """The commands that prepare for a match. Their answer is heard as a `Hello`."""

    @abstractmethod
    def search(self, search: Search) -> list[str]:
        """The commands that ask for a move. It is heard as an `Answer`, in the engine's notation."""

    @abstractmethod
    def hear(self, line: bytes) -> Reply | list[str] | None:
        """The reply that this line completes, or the commands that it calls for, or nothing."""


def thinking_ms(limit_ms: float) -> int:
    """How long an engine is told to think. Engines look at the clock only now and then, and must reply."""
    reserve_ms = min(limit_ms / 2, 30 + limit_ms / 50)
    return max(int(limit_ms - reserve_ms), 1)


def number_text(value: str | float) -> str:
    return value if isinstance(value, str) else f"{value:.15g}"


def unknown_option(name: str, known: Collection[str]) -> Violation:
    if close := difflib.get_close_matches(name, known, n=1):
        return Violation.of(FaultCode.MISSPELT_OPTION, option=quote(name), choice=quote(close[0]))
    return Violation.of(FaultCode.UNKNOWN_OPTION, option=quote(name))
