"""Publishes an arena's results in a process of its own, so that no match ever waits for a page."""

import asyncio
import logging
import time
from collections.abc import Callable
from pathlib import Path

from referee.arena.ladder.publishing import publish_news, tidy_match_log
from referee.arena.retries import MACHINE_FAILURES
from referee.inputs.errors import InputError
from referee.store.opening import open_store
from referee.tournament.results import Results
from referee.workers.helper_process import Helper

log = logging.getLogger(__name__)

_SHORTEST_GAP_S = 0.5


class ReportWorker:
    """A handle on the helper process that writes the reports. After a failure, a new one is started."""

    def __init__(self) -> None:
        self._helper: Helper | None = None
        self._folders: set[Path] = set()
        self._lock = asyncio.Lock()
        self._next_time = 0.0

    async def publish(self, folder: Path, *, at_once: bool = False) -> Results | None:
        """Write the folder's reports and return its results, or None if that failed.

        Unless `at_once` is set, this first waits for twice as long as the last call took.
        """
        await asyncio.sleep(0 if at_once else self._next_time - time.monotonic())
        async with self._lock:
            began = time.monotonic()
            self._folders.add(folder)
            results = await self._call(_publish, folder)
            self._next_time = time.monotonic() + max(2 * (time.monotonic() - began), _SHORTEST_GAP_S)
            return results

    async def stop(self) -> None:
        """Leave each ladder's `matches.jsonl` with exactly the matches that count, and end the process."""
        try:
            for folder in filter(Path.exists, self._folders):
                await self._call(_tidy, folder)
        finally:
            await self._end_helper()

    async def _call(self, function: Callable[[Path], Results | None], folder: Path) -> Results | None:
        self._helper = self._helper or Helper()
        try:
            return await asyncio.wrap_future(self._helper.call(function, folder))
        except Exception as error:
            is_bug = not isinstance(error, (InputError, *MACHINE_FAILURES))
            log.error("The pages could not be written: %s", error, exc_info=is_bug)
            await self._end_helper()
            return None

    async def _end_helper(self) -> None:
        helper, self._helper = self._helper, None
        if helper:
            await asyncio.to_thread(helper.stop)


def _publish(folder: Path) -> Results:
    with open_store(folder) as store:
        return publish_news(store)


def _tidy(folder: Path) -> None:
    with open_store(folder) as store:
        tidy_match_log(store)
