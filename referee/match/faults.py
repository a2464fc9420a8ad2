"""What a bot can do wrong."""

from dataclasses import dataclass
from enum import StrEnum


class Reason(StrEnum):
    TIMEOUT = "timeout"
    ILLEGAL = "illegal"
    MALFORMED = "malformed"
    CRASH = "crash"
    NO_START = "no-start"
    MEMORY = "memory"
    PROCESSES = "processes"


@dataclass(frozen=True)
class Offence:
    """What a seat did, before the match has ruled on it."""

    reason: Reason
    detail: str
    overrun_ms: float | None = None
    stderr: str = ""


@dataclass(frozen=True)
class Fault:
    seat: int
    reason: Reason
    forfeit: bool
    step: int
    """How many steps of the history came before it."""
    asked: bool
    """Whether it took the place of an answer, as opposed to a start."""
    ms: float
    detail: str
    overrun_ms: float | None
    stderr: str
