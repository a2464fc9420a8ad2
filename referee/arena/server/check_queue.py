"""The queue of uploads that wait for their check. Several are checked side by side."""

import asyncio
from collections.abc import AsyncIterator, Callable, Collection
from typing import NamedTuple

from referee.arena.server.upload_check import UploadChecker
from referee.match.scheduled import BotId
from referee.store.entrants import Entrant
from referee.store.uploads import Upload, UploadOutcome, Uploads
from referee.tools.check_steps import CheckStep


class Place(NamedTuple):
    """An upload's place among those that wait, from 1."""

    number: int


class CheckQueue:
    """Starts the checks in order of arrival, at most `jobs` at a time."""

    def __init__(self, uploads: Uploads, checker: UploadChecker, jobs: int) -> None:
        self._uploads = uploads
        self._checker = checker
        self._jobs = jobs
        self._waiting: list[Upload] = []
        self._running: dict[asyncio.Task[None], Upload] = {}
        self._is_paused = False
        self._change = asyncio.Event()

    def resume(self) -> None:
        """Queue again the uploads that the last server did not finish checking."""
        pending = self._uploads.pending()
        self._checker.discard_all_but(pending)
        for upload in pending:
            self.add(upload)

    def add(self, upload: Upload) -> None:
        self._waiting.append(upload)
        self._start_checks()

    @property
    def places(self) -> list[tuple[int, Upload]]:
        """Every upload in the queue with its place. Those that are being checked have 0."""
        return [*((0, upload) for upload in self._running.values()), *enumerate(self._waiting, 1)]

    def place_of(self, upload: Upload) -> int:
        return next(
            (place for place, own in self.places if own.entrant == upload.entrant and own.id == upload.id), 0
        )

    def has_upload_of(self, entrant: Entrant) -> bool:
        return any(upload.entrant == entrant for _, upload in self.places)

    async def follow(self, upload: Upload) -> AsyncIterator[Place | CheckStep | Upload]:
        """The upload's places, then the steps of its check, and last the upload with its outcome."""
        place, steps = 0, 0
        while True:
            change, now = self._change, self._uploads.find(upload.entrant, upload.id) or upload
            if place != (place := self.place_of(upload)) and place:
                yield Place(place)
            for step in now.steps[steps:]:
                steps += 1
                yield CheckStep(**step)
            if now.outcome is not UploadOutcome.PENDING:
                yield now
                return
            await change.wait()

    async def finish(self) -> None:
        """Wait until every upload that has arrived is checked."""
        while self.places:
            await self._change.wait()

    async def tidy_cache(self, still_playing: Callable[[], Collection[BotId]]) -> None:
        """This is skipped during a check, whose build is not in the roster yet."""
        if self.places:
            return
        self._is_paused = True
        try:
            await self._checker.tidy_cache(still_playing())
        finally:
            self._is_paused = False
            self._start_checks()

    async def stop(self) -> None:
        """What is still in the queue stays stored, for the next start."""
        self._waiting.clear()
        tasks = list(self._running)
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    def _start_checks(self) -> None:
        while self._waiting and len(self._running) < self._jobs and not self._is_paused:
            upload = self._waiting.pop(0)
            task = asyncio.create_task(self._checker.check(upload, self._announce_change))
            self._running[task] = upload
            task.add_done_callback(self._end_check)
        self._announce_change()

    def _end_check(self, task: asyncio.Task[None]) -> None:
        del self._running[task]
        self._start_checks()

    def _announce_change(self) -> None:
        self._change.set()
        self._change = asyncio.Event()
