"""Updates on a match in progress, for spectators. They are made only from the spectator's view."""

import asyncio
from collections.abc import Callable
from typing import NamedTuple

from referee.game.contract import SPECTATOR, Json
from referee.game.registry import find_game
from referee.match.match import Match
from referee.match.record import Result

_PERIOD_S = 0.2
_EVENTS_SHOWN = 4


class LiveUpdate(NamedTuple):
    """The present position of a match, with its last few events."""

    id: str
    bots: list[str]
    view: Json
    events: list[Json]
    outcome: Json | None = None
    """Once the match is over: its `ranks`, `details`, `forfeits`, `resigned` and `ending`."""

    def to_json(self) -> Json:
        return {"id": self.id, "bots": self.bots, "view": self.view, "events": self.events}


class LiveUpdater:
    """Reports on one match, a few times a second at most, and only when there is something new to see."""

    def __init__(self, match: Match, show: Callable[[LiveUpdate], None]) -> None:
        self._match = match
        self._show = show
        self._encoder = find_game(match.config.rules.name).encoder
        self._events_seen = 0
        self._last_view: Json | None = None
        self._timer: asyncio.TimerHandle | None = None

    def report_soon(self) -> None:
        if self._timer is None:
            self._timer = asyncio.get_running_loop().call_later(_PERIOD_S, self.report_now)

    def cancel(self) -> None:
        if self._timer is not None:
            self._timer.cancel()
            self._timer = None

    def report_now(self, result: Result | None = None) -> None:
        self.cancel()
        view, events = self._match.observe(SPECTATOR, self._events_seen)
        self._events_seen += len(events)
        encoder, scheduled = self._encoder, self._match.scheduled
        encoded = encoder.view(view)
        if result or events or encoded != self._last_view:
            self._last_view = encoded
            latest = [{encoder.arm: encoder.event(event)} for event in events[-_EVENTS_SHOWN:]]
            outcome = (
                None
                if result is None
                else {
                    "ranks": result.ranks,
                    "details": result.details,
                    "forfeits": result.forfeits,
                    "resigned": result.resigned,
                    "ending": result.ending,
                }
            )
            self._show(
                LiveUpdate(
                    scheduled.id,
                    [bot.name for bot in scheduled.bots],
                    {encoder.arm: encoded},
                    latest,
                    outcome,
                )
            )
