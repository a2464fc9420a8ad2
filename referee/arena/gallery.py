"""What spectators are shown. It holds only the present, so a slow one just misses moves."""

import asyncio
import time
from collections.abc import AsyncIterator
from functools import cached_property
from pathlib import Path

import orjson

from referee.tournament.broadcast import Glimpse
from referee.v1.arena_pb2 import WatchResponse

_PERIOD_S = 0.25
_SHOWN_S = 10
_MOST_SHOWN = 6


class Scene:
    """It is put into each form once, for all spectators."""

    def __init__(self, glimpses: list[Glimpse], edition: int) -> None:
        self._data = {"matches": [glimpse._asdict() for glimpse in glimpses], "edition": edition}

    @cached_property
    def json(self) -> bytes:
        return orjson.dumps(self._data)

    @cached_property
    def message(self) -> WatchResponse:
        return WatchResponse(**self._data)  # type: ignore[arg-type]


class Gallery:
    def __init__(self) -> None:
        self.scene = Scene([], 0)
        self.standings = ""
        self._edition = 0
        self._glimpses: dict[str, tuple[float, Glimpse]] = {}

    def show(self, glimpse: Glimpse) -> None:
        self._glimpses[glimpse.id] = (time.monotonic(), glimpse)
        if len(self._glimpses) > _MOST_SHOWN:
            del self._glimpses[min(self._glimpses, key=lambda match_id: self._glimpses[match_id][0])]
        self._change_scene()

    def clear_away(self) -> None:
        """A match stays on show for a while after its last news."""
        fresh = {
            key: shown for key, shown in self._glimpses.items() if shown[0] > time.monotonic() - _SHOWN_S
        }
        if len(fresh) < len(self._glimpses):
            self._glimpses = fresh
            self._change_scene()

    def post(self, results: Path) -> None:
        self.standings = results.read_text(encoding="utf-8")
        self._edition += 1
        self._change_scene()

    async def watch(self) -> AsyncIterator[Scene]:
        seen = None
        while True:
            if self.scene is not seen:
                yield (seen := self.scene)
            await asyncio.sleep(_PERIOD_S)

    def _change_scene(self) -> None:
        self.scene = Scene([glimpse for _, glimpse in self._glimpses.values()], self._edition)
