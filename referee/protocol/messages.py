"""The referee's messages to one seat."""

from typing import Any, Protocol

from referee.game.contract import OMNISCIENT, Json
from referee.match import dice
from referee.match.faults import Fault
from referee.match.match import Match
from referee.match.record import Result
from referee.protocol import epervier, strategie


class ViewEncoder(Protocol):
    """A game's part of the protocol."""

    def options(self, rules: Any, /) -> Json: ...
    def view(self, seen: Any, /) -> Json: ...
    def event(self, seen: Any, /) -> Json: ...


VIEW_ENCODERS: dict[str, ViewEncoder] = {"epervier": epervier, "strategie": strategie}


class SeatMessages:
    """What one process is told of one match. It remembers which events it has passed on."""

    def __init__(self, match: Match, seat: int) -> None:
        self._match = match
        self._seat = seat
        self._game = match.config.rules.name
        self._encoder = VIEW_ENCODERS[self._game]
        self._events_seen = 0

    def match_start(self) -> Json:
        rules, clock = self._match.config.rules, self._match.config.clock
        start = {
            "game": self._game,
            "seat": self._seat,
            "seats": rules.seats,
            "sides": list(rules.sides),
            "seed": dice.bot_seed(self._match.scheduled.seed, self._seat),
            "clock": {
                key: getattr(clock, key) for key in ("move_ms", "bank_ms", "increment_ms", "margin_ms")
            },
            "options": {self._game: self._encoder.options(rules)},
            "rules_version": rules.version,
        }
        return {"match_start": start}

    def turn(self, turn_id: int) -> Json:
        clock = self._match.clocks[self._seat]
        view, events = self._news()
        turn = {
            "id": turn_id,
            "moves": self._match.moves,
            "view": view,
            "events": events,
            "time_left_ms": max(int(clock.limit_ms), 0),
            "bank_ms": max(int(clock.bank_ms), 0),
            "last_charge_ms": clock.last_charge_ms,
        }
        return {"turn": turn}

    def fault(self, fault: Fault) -> Json:
        return {"fault": {"reason": fault.reason.value, "detail": fault.detail, "forfeit": fault.forfeit}}

    def match_end(self, result: Result) -> Json:
        _, events = self._news()
        view = {self._game: self._encoder.view(self._match.observe(OMNISCIENT).view)}
        end = {"ranks": list(result.ranks), "forfeits": list(result.forfeits), "view": view, "events": events}
        return {"match_end": end}

    def _news(self) -> tuple[Json, list[Json]]:
        view, events = self._match.observe(self._seat, self._events_seen)
        self._events_seen += len(events)
        game, write = self._game, self._encoder.event
        return {game: self._encoder.view(view)}, [{game: write(event)} for event in events]
