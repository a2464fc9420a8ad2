"""Reads old matches for visitors, one request at a time and off the event loop."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

from referee.arena.published import Published
from referee.report.site.pages import FINAL
from referee.tournament.database import DATABASE
from referee.tournament.store import open_store

T = TypeVar("T")


class Library:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._clerk = ThreadPoolExecutor(1)

    @property
    def has_final(self) -> bool:
        return (self._folder / FINAL / DATABASE).is_file()

    async def read(self, request: Callable[[Published], T], of_final: bool = False) -> T:
        def look_up() -> T:
            with open_store(self._folder / FINAL if of_final else self._folder) as store:
                return request(Published(store))

        return await asyncio.get_running_loop().run_in_executor(self._clerk, look_up)
