"""The referee's messages to one seat."""

from collections.abc import Mapping

from referee.game.contract import OMNISCIENT, Json
from referee.game.registry import find_game
from referee.match import dice
from referee.match.faults import Fault
from referee.match.match import Match
from referee.match.record import Result
from referee.protocol.history import HistoryWriter, history_writer

_MOST_UINT32 = 2**32 - 1


class SeatMessages:
    """The builder of one seat's messages in one match. It remembers which events the seat has been sent."""

    def __init__(self, match: Match, seat: int) -> None:
        self._match = match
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
        self._history = history_writer(self._match, self._seat) if self._arm == "plain" else None
        if self._history:
            start["history"] = self._history.beginning()
        return {"match_start": start}

    def turn(self, turn_id: int) -> Json:
        clock = self._match.clocks[self._seat]
        view, events = self._view_and_new_events()
        turn = {
            "id": turn_id,
            "moves": self._match.moves,
            "view": view,
            "events": events,
            "time_left_ms": max(int(clock.limit_ms), 0),
            "bank_ms": max(int(clock.bank_ms), 0),
            "last_charge_ms": clock.last_charge_ms,
        }
        if self._history and (steps := self._history.new_steps()):
            turn["history"] = steps
        else:
            self._history = None
        return {"turn": turn}

    def fault(self, fault: Fault) -> Json:
        return {"fault": {"reason": fault.reason.value, "detail": fault.detail, "forfeit": fault.forfeit}}

    def match_end(self, result: Result) -> Json:
        _, events = self._view_and_new_events()
        view = {self._arm: self._encoder.view(self._match.observe(OMNISCIENT).view)}
        end = {"ranks": list(result.ranks), "forfeits": list(result.forfeits), "view": view, "events": events}
        return {"match_end": end | {"ending": result.ending, "resigned": list(result.resigned)}}

    def _view_and_new_events(self) -> tuple[Json, list[Json]]:
        view, events = self._match.observe(self._seat, self._events_seen)
        self._events_seen += len(events)
        arm, write = self._arm, self._encoder.event
        return {arm: self._encoder.view(view)}, [{arm: write(event)} for event in events]
