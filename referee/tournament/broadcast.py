"""Glimpses of a match in progress, from the spectator's view and no other."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from referee.games.contract import SPECTATOR, Json
from referee.players.conductor import Conductor
from referee.protocol.messages import DIALECTS

_PERIOD_S = 0.2
_EVENTS_SHOWN = 4


class Glimpse(NamedTuple):
    id: str
    bots: list[str]
    view: Json
    events: list[Json]


@contextmanager
def broadcast(conductor: Conductor, show: Callable[[Glimpse], None]) -> Iterator[None]:
    """A few times a second at most, and only when a spectator has something new to see."""
    match, loop = conductor.match, asyncio.get_running_loop()
    game, bots = match.terms.rules.name, [bot.name for bot in match.fixture.bots]
    dialect, events_seen = DIALECTS[game], 0
    timer: asyncio.TimerHandle | None = None

    def look() -> None:
        nonlocal events_seen, timer
        view, events = match.observe(SPECTATOR, events_seen)
        events_seen, timer = events_seen + len(events), None
        if events:
            told = [{game: dialect.event(event)} for event in events[-_EVENTS_SHOWN:]]
            show(Glimpse(match.fixture.id, bots, {game: dialect.view(view)}, told))

    def look_soon() -> None:
        nonlocal timer
        timer = timer or loop.call_later(_PERIOD_S, look)

    conductor.on_decision = look_soon
    try:
        yield
    finally:
        if timer:
            timer.cancel()
    look()
