"""Reads an arena's finished matches for its visitors."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

from referee.store.database import DATABASE
from referee.store.finals import FINAL
from referee.store.opening import open_store
from referee.store.published_matches import PublishedMatches

T = TypeVar("T")


class MatchReader:
    """Runs queries on the published matches, one at a time, in a thread that keeps the event loop free."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._reader_thread = ThreadPoolExecutor(1)

    @property
    def has_final(self) -> bool:
        return (self._folder / FINAL / DATABASE).is_file()

    async def read(self, request: Callable[[PublishedMatches], T], of_final: bool = False) -> T:
        def look_up() -> T:
            with open_store(self._folder / FINAL if of_final else self._folder) as store:
                return request(PublishedMatches(store))

        return await asyncio.get_running_loop().run_in_executor(self._reader_thread, look_up)
