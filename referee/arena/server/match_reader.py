"""Reads an arena's finished matches for its visitors."""

import asyncio
from collections.abc import Callable, Collection
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple, TypeVar

from referee.arena.server.final import Finals
from referee.match.record import Record
from referee.store.opening import open_store
from referee.store.published_matches import PublishedMatches
from referee.store.store import Store

T = TypeVar("T")


class FoundMatch(NamedTuple):
    """A published match, with the results folder that holds it."""

    folder: Path
    record: Record


class MatchReader:
    """Runs queries on the published matches, one at a time, in a thread that keeps the event loop free."""

    def __init__(self, folder: Path, finals: Finals) -> None:
        self._folder = folder
        self._finals = finals
        self._reader_thread = ThreadPoolExecutor(1)

    async def read(self, request: Callable[[PublishedMatches], T], final: int | None = None) -> T:
        """Query the ladder's matches, or those of a final that is over."""
        return await self._read_folder(self._finals.finished[final] if final else self._folder, request)

    async def find(self, match_id: str, own: Collection[str] = ()) -> FoundMatch | None:
        """The match, in the ladder or in any final. Only the bots named in `own` keep their logs."""
        for folder in (self._folder, *reversed(self._finals.finished.values())):
            if record := await self._read_folder(folder, lambda published: published.record(match_id, own)):
                return FoundMatch(folder, record)
        return None

    async def _read_folder(self, folder: Path, request: Callable[[PublishedMatches], T]) -> T:
        def look_up() -> T:
            with open_store(folder) as store:
                return request(PublishedMatches(store))

        return await asyncio.get_running_loop().run_in_executor(self._reader_thread, look_up)


def is_published(store: Store, match_id: str) -> bool:
    bounds = [bytes.fromhex(match_id.ljust(32, filler)) for filler in "0f"]
    return (
        store.db.execute("SELECT 1 FROM published WHERE key BETWEEN ? AND ?", bounds).fetchone() is not None
    )
