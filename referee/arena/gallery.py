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
        now = time.monotonic()
        self._glimpses[glimpse.id] = (now, glimpse)
        for match_id, (then, _) in sorted(self._glimpses.items(), key=lambda item: item[1][0]):
            if then < now - _SHOWN_S or len(self._glimpses) > _MOST_SHOWN:
                del self._glimpses[match_id]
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
