"""The referee's messages to one seat."""

from collections.abc import Collection, Iterable, Mapping

from referee.game.contract import OMNISCIENT, Json, Observation
from referee.game.registry import find_game
from referee.match import dice
from referee.match.faults import Fault
from referee.match.match import Match
from referee.match.record import Result
from referee.protocol.history import HistoryWriter, history_writer

_MOST_UINT32 = 2**32 - 1


class SeatMessages:
    """The builder of one seat's messages in one match. It remembers which events the seat has been sent."""

    def __init__(self, match: Match, seat: int, unread_fields: Collection[str] = ()) -> None:
        """`unread_fields` are left out of its turns."""
        self._match = match
        self._reads_moves = "moves" not in unread_fields
        self._reads_view = "view" not in unread_fields
        self._reads_events = "events" not in unread_fields
        self._reads_history = "history" not in unread_fields
        self._seat = seat
        self._encoder = find_game(match.config.rules.name).encoder
        self._arm = self._encoder.arm
        self._events_seen = 0
        self._history: HistoryWriter | None = None

    def match_start(self, parameters: Mapping[str, float] | None = None) -> Json:
        rules, clock = self._match.config.rules, self._match.clocks[self._seat].time_control
        limits = self._match.scheduled.bots[self._seat - 1].limits
        start = {
            "game": rules.name,
            "seat": self._seat,
            "seats": rules.seats,
            "sides": list(rules.sides),
            "seed": dice.bot_seed(self._match.scheduled.seed, self._seat),
            "clock": {
                key: getattr(clock, key) for key in ("move_ms", "bank_ms", "increment_ms", "margin_ms")
            },
            "options": {self._arm: self._encoder.options(rules)},
            "rules_version": rules.version,
            "parameters": dict(parameters or {}),
            "depth": min(limits.depth or 0, _MOST_UINT32),
            "nodes": min(limits.nodes or 0, _MOST_UINT32),
        }
        if self._reads_history and self._arm == "plain":
            self._history = history_writer(self._match, self._seat)
        if self._history:
            start["history"] = self._history.beginning()
        return {"match_start": start}

    def turn(self, turn_id: int) -> Json:
        clock = self._match.clocks[self._seat]
        turn: Json = {"id": turn_id}
        if self._reads_moves:
            turn["moves"] = [*self._match.moves]
        if self._reads_view or self._reads_events:
            view, events = self._observe()
            if self._reads_view:
                turn["view"] = {self._arm: self._encoder.view(view)}
            if self._reads_events:
                turn["events"] = self._encoded(events)
        turn["time_left_ms"] = max(int(clock.limit_ms), 0)
        turn["bank_ms"] = max(int(clock.bank_ms), 0)
        turn["last_charge_ms"] = clock.last_charge_ms
        if self._history and (steps := self._history.new_steps()):
            turn["history"] = steps
        else:
            self._history = None
        return {"turn": turn}

    def fault(self, fault: Fault) -> Json:
        return {"fault": {"reason": fault.reason.value, "detail": fault.detail, "forfeit": fault.forfeit}}

    def match_end(self, result: Result) -> Json:
        view = {self._arm: self._encoder.view(self._match.observe(OMNISCIENT).view)}
        end = {"ranks": list(result.ranks), "forfeits": list(result.forfeits), "view": view}
        if self._reads_events:
            end["events"] = self._encoded(self._observe().events)
        return {"match_end": end | {"ending": result.ending, "resigned": list(result.resigned)}}

    def _observe(self) -> Observation:
        """The seat's view, and the events since this was last called."""
        observation = self._match.observe(self._seat, self._events_seen)
        self._events_seen += len(observation.events)
        return observation

    def _encoded(self, events: Iterable[object]) -> list[Json]:
        arm, write = self._arm, self._encoder.event
        return [{arm: write(event)} for event in events]
