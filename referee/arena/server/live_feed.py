"""What spectators are shown. It holds only the present, so a slow one just misses moves."""

import asyncio
import time
from collections.abc import AsyncIterator
from functools import cached_property

import orjson

from referee.report.exports.json_files import results_json
from referee.runtime.live_updates import LiveUpdate
from referee.tournament.results import Results
from referee.v1.arena_pb2 import WatchResponse

_PERIOD_S = 0.25
_SHOWN_S = 10
_MOST_SHOWN = 6


class LiveSnapshot:
    """It is put into each form once, for all spectators."""

    def __init__(self, updates: list[LiveUpdate], edition: int) -> None:
        self._data = {"matches": [update.to_json() for update in updates], "edition": edition}

    @cached_property
    def json(self) -> bytes:
        return orjson.dumps(self._data)

    @cached_property
    def message(self) -> WatchResponse:
        return WatchResponse(**self._data)  # type: ignore[arg-type]


class LiveFeed:
    def __init__(self) -> None:
        self.snapshot = LiveSnapshot([], 0)
        self.standings = ""
        self._edition = 0
        self._updates: dict[str, tuple[float, LiveUpdate]] = {}

    def show(self, update: LiveUpdate) -> None:
        self._updates[update.id] = (time.monotonic(), update)
        if len(self._updates) > _MOST_SHOWN:
            del self._updates[min(self._updates, key=lambda match_id: self._updates[match_id][0])]
        self._take_snapshot()

    def drop_old_matches(self) -> None:
        """A match stays on show for a while after its last news."""
        fresh = {key: shown for key, shown in self._updates.items() if shown[0] > time.monotonic() - _SHOWN_S}
        if len(fresh) < len(self._updates):
            self._updates = fresh
            self._take_snapshot()

    def post(self, results: Results) -> None:
        self.standings = results_json(results)
        self._edition += 1
        self._take_snapshot()

    async def watch(self) -> AsyncIterator[LiveSnapshot]:
        seen = None
        while True:
            if self.snapshot is not seen:
                yield (seen := self.snapshot)
            await asyncio.sleep(_PERIOD_S)

    def _take_snapshot(self) -> None:
        self.snapshot = LiveSnapshot([update for _, update in self._updates.values()], self._edition)
