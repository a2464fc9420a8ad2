"""What a match leaves behind: its result, and the record that proves it."""

from dataclasses import dataclass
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
            "faults": [{"seat": f.seat, "bot": self.bots[f.seat - 1], **vars(f)} for f in self.faults],
            "forfeits": list(self.forfeits),
        }


@dataclass(frozen=True)
class Record:
    fixture: Fixture
    result: Result
    history: tuple[Step, ...]
