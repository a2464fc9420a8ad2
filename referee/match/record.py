"""The result of a match, and the record that proves it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from referee.game.contract import Json
from referee.match.adjudication import Claim
from referee.match.annotation import Annotation
from referee.match.endings import ADJUDICATED_DRAW, ADJUDICATED_WIN, Resignation
from referee.match.faults import FAULT_ENCODING, Fault, replay_step
from referee.match.scheduled import BotId, ScheduledMatch
from referee.match.thinking_limits import THINKING_LIMITS_ENCODING, ThinkingLimits, with_limits
from referee.match.usage import SeatUsages, usages_to_json
from referee.translations.message import Message, translate

FORMAT_VERSION = 1


class PlayedBy(StrEnum):
    """Who made a step."""

    CHANCE = "dice"
    """Drawn from the seed: a roll, a card, or any other chance."""
    BOT = "bot"
    RULES = "rules"
    """The only legal move, played without asking."""
    REFEREE = "referee"
    """A random move, played for a seat that faulted, has forfeited or has resigned."""


class Step(NamedTuple):
    """One entry of a match's history."""

    seat: int
    by: PlayedBy
    text: str
    """A move, or the outcome of a chance."""
    ms: float = 0.0
    claim: Claim = Claim.NONE
    """What the bot's score said, in a match that is adjudicated."""


class ThinkingTime(NamedTuple):
    """The time that one seat was charged in a match."""

    decisions: int
    total_ms: float
    longest_ms: float


@dataclass(frozen=True)
class Result:
    """The outcome of a match. Its bots, ranks, times, payoffs and limits have one item for each seat."""

    id: str
    deal: int
    game: str
    bots: tuple[str, ...]
    ranks: tuple[int, ...]
    details: Json
    decisions: int
    faults: tuple[Fault, ...]
    forfeits: tuple[int, ...]
    """The seats that forfeited, including the allies of a seat that did."""
    containment: Json = field(default_factory=dict)
    """The sandbox and the limits that were in force."""
    history_hash: int = 0
    """A hash of the bots and the history: matches with identical moves have the same."""
    thinking: tuple[ThinkingTime, ...] = ()
    payoffs: tuple[float, ...] | None = None
    """What each seat is paid, once forfeits are counted. None in a game that has no payoffs."""
    ending: str = ""
    """Why the match ended: a word of `endings.py`, or one of the game's. An old record's file has none."""
    resignations: tuple[Resignation, ...] = ()
    resigned: tuple[int, ...] = ()
    """The seats that resigned, including the allies of a seat that did."""
    limits: tuple[ThinkingLimits, ...] = ()
    """Empty if no bot has limits of its own."""
    opening: str = ""
    """The name of the position that it started from, if any."""
    usage: SeatUsages = ()

    @property
    def withdrawn(self) -> tuple[int, ...]:
        """The seats that forfeited or resigned. Any later move of theirs was the referee's."""
        return self.forfeits + self.resigned

    @property
    def was_adjudicated(self) -> bool:
        return self.ending in (ADJUDICATED_WIN, ADJUDICATED_DRAW)

    @property
    def lacks_details(self) -> bool:
        """Whether the match was stopped early, in a game that has no figures for such a match."""
        return not self.details and bool(self.resignations or self.was_adjudicated)

    @property
    def labels(self) -> tuple[str, ...]:
        """The bots' names for a reader, each with any limits of its own."""
        if not self.limits:
            return self.bots
        return tuple(with_limits(bot, own.typed()) for bot, own in zip(self.bots, self.limits, strict=True))

    @property
    def is_lost_by_all(self) -> bool:
        """Whether all the seats forfeited together, so that nobody ranks first."""
        return 1 not in self.ranks

    @property
    def was_unsandboxed(self) -> bool:
        return self.containment.get("sandbox") == "none"

    @property
    def was_stalled(self) -> bool:
        return bool(self.containment.get("stalled"))

    def payoff_of(self, bot: str) -> float:
        """A bot that had several seats gets their mean, or their lowest if one of them withdrew."""
        assert self.payoffs is not None
        seats = [seat for seat, name in enumerate(self.bots, 1) if name == bot]
        payoffs = [self.payoffs[seat - 1] for seat in seats]
        return min(payoffs) if set(seats).intersection(self.withdrawn) else sum(payoffs) / len(payoffs)

    def to_json(self) -> Json:
        return {
            "version": FORMAT_VERSION,
            "id": self.id,
            "deal": self.deal,
            "game": self.game,
            "bots": list(self.bots),
            **({"limits": [*map(THINKING_LIMITS_ENCODING.encode, self.limits)]} if self.limits else {}),
            **({"opening": self.opening} if self.opening else {}),
            "ranks": list(self.ranks),
            "ending": self.ending,
            **({"payoffs": list(self.payoffs)} if self.payoffs else {}),
            "details": self.details,
            "decisions": self.decisions,
            "faults": [self._fault_to_json(fault) for fault in self.faults],
            "forfeits": list(self.forfeits),
            **(self._resignations_to_json() if self.resignations else {}),
            **({"usage": usages_to_json(self.usage)} if self.usage else {}),
            "containment": self.containment,
        }

    def _resignations_to_json(self) -> Json:
        resignations = [
            {"seat": own.seat, "bot": self.bots[own.seat - 1], "step": own.step} for own in self.resignations
        ]
        return {"resignations": resignations, "resigned": list(self.resigned)}

    def _fault_to_json(self, fault: Fault) -> Json:
        """The fault without its `ms`, so that playing the same match again gives the same JSON."""
        data = {"seat": fault.seat, "bot": self.bots[fault.seat - 1]} | FAULT_ENCODING.encode(fault)
        del data["ms"]
        return data | {"replay_step": fault.replay_step}


class LogEntry(NamedTuple):
    """What a bot wrote to its log during one step."""

    step: int
    """The index of the step that its seat was deciding.

    For text written after the last step, it is past the end.
    """
    seat: int
    text: str
    cut_at_kb: int | None = None
    """The log's limit, if this entry reached it. The rest of the match's log is then lost."""

    def shown_in(self, language: str) -> str:
        """The text, and after it a line that says so if the log was cut."""
        if self.cut_at_kb is None:
            return self.text
        return f"{self.text}{translate(Message('faults.log_cut', limit_kb=self.cut_at_kb), language)}\n"


@dataclass(frozen=True)
class Record:
    """A whole match: its settings, its result, and every step that led to it."""

    scheduled: ScheduledMatch
    result: Result
    history: tuple[Step, ...]
    move_indexes: tuple[int, ...] = ()
    """For each step that a bot chose, its index in the list of legal moves."""
    logs: tuple[LogEntry, ...] = ()
    annotations: Mapping[int, Annotation] = field(default_factory=dict)
    """What the bots said of their moves, by the index of the step. They are as private as the logs."""
    parameters: tuple[Mapping[str, float], ...] = ()
    """Each seat's values, if they were chosen for this match, as in tuning. Otherwise empty."""
    held_bots: tuple[BotId, ...] = field(default=(), compare=False)
    """The bots whose threads were seen waiting for their one core. This is not stored."""

    @property
    def last_replay_step(self) -> int:
        """The last step that a replay can start at. A fault or resignation that ended the match is a step."""
        last: list[Fault | Resignation] = [*self.result.faults[-1:], *self.result.resignations[-1:]]
        return max([len(self.history), *(event.replay_step for event in last)])

    def replay_step_of(self, entry: LogEntry) -> int:
        """The step that a log is shown at. What was written after the match goes with its last step."""
        return min(replay_step(entry.step), self.last_replay_step)
