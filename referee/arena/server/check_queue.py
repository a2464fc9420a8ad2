"""The queue of uploads that wait for their check. Several are checked side by side."""

import asyncio
import logging
from bisect import insort
from collections import Counter
from collections.abc import AsyncIterator, Callable, Collection
from typing import NamedTuple

from referee.arena.retries import MACHINE_FAILURES, pause_s
from referee.arena.server.upload_check import UploadChecker
from referee.authoring.check_steps import CheckStep
from referee.game.contract import Json
from referee.inputs.text import printable
from referee.match.scheduled import BotId
from referee.store.entrants import Entrant
from referee.store.uploads import Upload, UploadOutcome, Uploads
from referee.translations.message import Message

log = logging.getLogger(__name__)

POSTPONED = Message("uploads.postponed")


class Place(NamedTuple):
    """An upload's place among those that wait, from 1."""

    number: int


class CheckQueue:
    """Starts the checks in order of arrival, at most `jobs` at a time, and one at a time for a team.

    If the arena fails during a check, the upload goes back into the queue, and is checked after a pause.
    """

    def __init__(
        self, uploads: Uploads, checker: UploadChecker, jobs: int, team_of: Callable[[Entrant], list[Entrant]]
    ) -> None:
        self._uploads = uploads
        self._checker = checker
        self._jobs = jobs
        self._team_of = team_of
        self._waiting: list[Upload] = []
        self._running: dict[asyncio.Task[None], Upload] = {}
        self._failures: Counter[Entrant] = Counter()
        """How often the arena has failed to check each entrant's oldest upload."""
        self._pausing: set[Entrant] = set()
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

    def is_postponed(self, entrant: Entrant) -> bool:
        """Whether the entrant's uploads wait for the machine. A single failure is over too soon to tell."""
        return self._failures[entrant] > 1

    async def follow(self, upload: Upload) -> AsyncIterator[Place | CheckStep | Upload]:
        """The upload's places, then the steps of its check, and last the upload with its outcome.

        That outcome is still pending if the check is postponed.
        """
        place, shown = 0, list[Json]()
        while True:
            change, now = self._change, self._uploads.find(upload.entrant, upload.id) or upload
            if place != (place := self.place_of(upload)) and place:
                yield Place(place)
            for step in now.steps:
                if step not in shown:
                    shown.append(step)
                    yield CheckStep.decode(step)
            if now.outcome is not UploadOutcome.PENDING or self.is_postponed(upload.entrant):
                yield now
                return
            await change.wait()

    async def tidy_cache(self, still_playing: Callable[[], Collection[BotId]]) -> None:
        """This is skipped during a check, whose build is not in the roster yet."""
        if self._running:
            return
        self._is_paused = True
        try:
            await self._checker.tidy_cache(still_playing())
        finally:
            self._is_paused = False
            self._start_checks()

    async def stop(self) -> None:
        """What is still in the queue stays stored, for the next start."""
        self._is_paused = True
        tasks = list(self._running)
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    def _start_checks(self) -> None:
        while len(self._running) < self._jobs and not self._is_paused and (upload := self._next_upload()):
            self._waiting.remove(upload)
            task = asyncio.create_task(self._checker.check(upload, self._announce_change))
            self._running[task] = upload
            task.add_done_callback(self._end_check)
        self._announce_change()

    def _next_upload(self) -> Upload | None:
        """Checks that keep failing come last, so that they hold up nobody else's."""
        busy = self._pausing | {upload.entrant for upload in self._running.values()}
        busy = {mate for entrant in busy for mate in self._team_of(entrant)}
        ready = (upload for upload in self._waiting if upload.entrant not in busy)
        return min(ready, key=lambda upload: self._failures[upload.entrant], default=None)

    def _end_check(self, task: asyncio.Task[None]) -> None:
        upload = self._running.pop(task)
        if not task.cancelled() and (error := task.exception()):
            self._check_again_later(upload, error)
        else:
            del self._failures[upload.entrant]
        self._start_checks()

    def _check_again_later(self, upload: Upload, error: BaseException) -> None:
        entrant = upload.entrant
        self._failures[entrant] += 1
        seconds = pause_s(self._failures[entrant])
        log.error(
            "The upload of %s could not be checked: %s. It is kept, and is checked again in %d s",
            printable(entrant.name),
            printable(str(error) if isinstance(error, MACHINE_FAILURES) else repr(error)),
            seconds,
        )
        insort(self._waiting, upload, key=lambda own: own.time)
        self._pausing.add(entrant)
        asyncio.get_running_loop().call_later(seconds, self._end_pause, entrant)

    def _end_pause(self, entrant: Entrant) -> None:
        self._pausing.remove(entrant)
        self._start_checks()

    def _announce_change(self) -> None:
        self._change.set()
        self._change = asyncio.Event()
