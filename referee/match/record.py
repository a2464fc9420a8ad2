"""What a match leaves behind: its result, and the record that proves it."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from referee.games.contract import Json
from referee.match.faults import Fault
from referee.match.fixture import Fixture

FORMAT_VERSION = 1


class By(StrEnum):
    """Who made a step."""

    DICE = "dice"
    BOT = "bot"
    RULES = "rules"
    """The only legal move, played without asking."""
    REFEREE = "referee"
    """Drawn for a seat that faulted or has forfeited."""


class Step(NamedTuple):
    seat: int
    by: By
    text: str
    """A move, or the two digits of a roll."""
    ms: float = 0.0


class Thinking(NamedTuple):
    decisions: int
    total_ms: float
    longest_ms: float


@dataclass(frozen=True)
class Result:
    id: str
    deal: int
    game: str
    bots: tuple[str, ...]
    ranks: tuple[int, ...]
    details: Json
    decisions: int
    faults: tuple[Fault, ...]
    forfeits: tuple[int, ...]
    """The seats that forfeited, those dragged down by a partner included."""
    containment: Json = field(default_factory=dict)
    """The sandbox and the limits that were in force."""
    trace: int = 0
    """A hash of the bots and the history: matches that went the same way have the same."""
    thinking: tuple[Thinking, ...] = ()

    def to_json(self) -> Json:
        return {
            "version": FORMAT_VERSION,
            "id": self.id,
            "deal": self.deal,
            "game": self.game,
            "bots": list(self.bots),
            "ranks": list(self.ranks),
            "details": self.details,
            "decisions": self.decisions,
            "faults": [self._fault_to_json(fault) for fault in self.faults],
            "forfeits": list(self.forfeits),
            "containment": self.containment,
        }

    def _fault_to_json(self, fault: Fault) -> Json:
        """Without its timing, so that the same match gives the same line."""
        timeless = {key: value for key, value in vars(fault).items() if key != "ms"}
        return {"seat": fault.seat, "bot": self.bots[fault.seat - 1], **timeless}


class LogEntry(NamedTuple):
    step: int
    """The index of the step that its seat was deciding; past the last for what came after."""
    seat: int
    text: str


@dataclass(frozen=True)
class Record:
    fixture: Fixture
    result: Result
    history: tuple[Step, ...]
    picks: tuple[int, ...] = ()
    """For each step that a bot chose, its place in the list of legal moves."""
    logs: tuple[LogEntry, ...] = ()
