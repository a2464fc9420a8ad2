"""The live feed for spectators. It holds only the latest state, so a slow spectator just misses moves."""

import asyncio
import time
from collections.abc import AsyncIterator
from functools import cached_property

import orjson

from referee.game.contract import Json
from referee.report.exports.json_files import results_json
from referee.report.site.presenter import Presenter
from referee.runtime.live_updates import LiveUpdate
from referee.tournament.results import Results
from referee.v1.arena_pb2 import WatchResponse

_PERIOD_S = 0.25
_SHOWN_S = 10
_MOST_SHOWN = 6


class LiveSnapshot:
    """The live matches at one moment. Each encoding is computed once and shared by all spectators."""

    def __init__(self, updates: list[LiveUpdate], standings_version: int, presenter: Presenter) -> None:
        self._updates = updates
        self._presenter = presenter
        self._data = {"matches": [update.to_json() for update in updates], "edition": standings_version}

    @cached_property
    def json(self) -> bytes:
        """The message, with what the Live page draws added to each match."""
        matches = [update.to_json() | {"page": self._for_page(update)} for update in self._updates]
        return orjson.dumps(self._data | {"matches": matches})

    def _for_page(self, update: LiveUpdate) -> Json:
        ((arm, view),) = update.view.items()
        events = [event[arm] for event in update.events]
        return {
            "view": self._presenter.view(view),
            "events": events,
            "story": self._presenter.story(events, update.bots),
        }

    @cached_property
    def message(self) -> WatchResponse:
        return WatchResponse(**self._data)  # type: ignore[arg-type]


class LiveFeed:
    """The latest standings and live matches, which spectators poll or watch."""

    def __init__(self, presenter: Presenter) -> None:
        self._presenter = presenter
        self.snapshot = LiveSnapshot([], 0, presenter)
        self.standings = ""
        self._standings_version = 0
        self._updates: dict[str, tuple[float, LiveUpdate]] = {}

    def show(self, update: LiveUpdate) -> None:
        self._updates[update.id] = (time.monotonic(), update)
        if len(self._updates) > _MOST_SHOWN:
            del self._updates[min(self._updates, key=lambda match_id: self._updates[match_id][0])]
        self._take_snapshot()

    def drop_old_matches(self) -> None:
        """Stop showing the matches that have had no update for a while."""
        fresh = {key: shown for key, shown in self._updates.items() if shown[0] > time.monotonic() - _SHOWN_S}
        if len(fresh) < len(self._updates):
            self._updates = fresh
            self._take_snapshot()

    def post(self, results: Results) -> None:
        self.standings = results_json(results)
        self._standings_version += 1
        self._take_snapshot()

    async def watch(self) -> AsyncIterator[LiveSnapshot]:
        seen = None
        while True:
            if self.snapshot is not seen:
                yield (seen := self.snapshot)
            await asyncio.sleep(_PERIOD_S)

    def _take_snapshot(self) -> None:
        self.snapshot = LiveSnapshot(
            [update for _, update in self._updates.values()], self._standings_version, self._presenter
        )
