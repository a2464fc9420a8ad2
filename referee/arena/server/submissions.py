"""Receives uploads within the arena's limits, for both gRPC and the web form, and has them checked."""

import asyncio
import logging
import os
import secrets
import time
from collections import defaultdict, deque
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import BinaryIO

from referee.arena.retries import MACHINE_FAILURES
from referee.arena.server.check_queue import CheckQueue
from referee.arena.server.refusals import RefusalError, RefusalReason
from referee.arena.server.upload_check import UploadChecker
from referee.inputs.text import printable
from referee.store.deadlines import Deadlines
from referee.store.entrants import Entrant, Entrants, Entry
from referee.store.store import Store
from referee.store.uploads import Upload, Uploads
from referee.tournament.config import ArenaSettings
from referee.translations.message import Message

log = logging.getLogger(__name__)

_HOUR_S = 3600
NO_SANDBOX = Message("uploads.no_sandbox")
CANNOT_STORE = Message("uploads.cannot_store")


class Submissions:
    """All that entrants may change, and when they may: uploading a bot, withdrawing one, choosing one."""

    def __init__(
        self, store: Store, checker: UploadChecker, settings: ArenaSettings, may_run_uploads: bool, jobs: int
    ) -> None:
        self.uploads = Uploads(store)
        self.queue = CheckQueue(self.uploads, checker, jobs)
        self.may_run_uploads = may_run_uploads
        self._entrants = Entrants(store)
        self._deadlines = Deadlines(store)
        self._checker = checker
        self._settings = settings
        self._attempts: defaultdict[int, deque[float]] = defaultdict(deque)

    def closed_reason(self, entrant: Entrant | None = None) -> Message | None:
        """The reason why the entrant may not submit now, or None if it may."""
        if not self.may_run_uploads:
            return NO_SANDBOX
        return None if self._deadlines.is_open(entrant) else Message("uploads.closed")

    def withdraw(self, entrant: Entrant, bot: str) -> Entry:
        self._check_is_open(entrant)
        with _refusing_if_not_stored(entrant):
            return self._entrants.withdraw(bot, entrant)

    def choose(self, entrant: Entrant, bot: str | None) -> None:
        self._check_is_open(entrant)
        with _refusing_if_not_stored(entrant):
            self._entrants.choose(entrant, bot)

    def admit(self, entrant: Entrant) -> None:
        """Make the checks that need none of the upload: the arena being open, and the rate limit."""
        if closed_reason := self.closed_reason(entrant):
            raise RefusalError(RefusalReason.CLOSED, closed_reason)
        attempts, most = self._attempts[entrant.id], self._settings.submissions_per_hour
        while attempts and attempts[0] < time.monotonic() - _HOUR_S:
            attempts.popleft()
        if len(attempts) >= most:
            minutes = (attempts[0] + _HOUR_S - time.monotonic()) // 60 + 1
            raise RefusalError(RefusalReason.LIMIT, Message("uploads.too_often", most=most, minutes=minutes))
        attempts.append(time.monotonic())

    def check_size(self, size: int) -> None:
        if size > self._settings.upload_mb << 20:
            raise RefusalError(
                RefusalReason.LIMIT, Message("uploads.too_large", most=self._settings.upload_mb)
            )

    async def receive(self, entrant: Entrant, chunks: AsyncIterator[bytes]) -> Path:
        """Write an upload to a file, which the caller passes on to `enqueue`."""
        path = self._checker.waiting_folder / f"{secrets.token_hex(8)}.part"
        with self._storing_upload(entrant, path):
            path.parent.mkdir(exist_ok=True)
            with path.open("wb") as file:
                await self._copy(chunks, file)
                file.flush()
                await asyncio.to_thread(os.fsync, file.fileno())
        return path

    def enqueue(
        self,
        entrant: Entrant,
        received: Path,
        name: str,
        replaces: str = "",
        upload_id: str = "",
        is_new: bool = False,
    ) -> Upload:
        """Store the upload, so that it is checked even if its sender goes or the server is restarted."""
        if earlier := self.uploads.find(entrant, upload_id):
            received.unlink(missing_ok=True)
            return earlier  # the same request came twice at once
        upload = Upload(
            upload_id or secrets.token_hex(8),
            entrant,
            datetime.now(UTC),
            name[:1000],
            replaces[:1000],
            is_new,
        )
        zipped = self._checker.waiting_zip(upload)
        with self._storing_upload(entrant, received, zipped):
            self._check_is_open(entrant)  # the arena may have closed during the upload
            if self.queue.has_upload_of(entrant) and not self.queue.is_postponed(entrant):
                raise RefusalError(RefusalReason.LIMIT, Message("uploads.one_at_a_time"))
            received.replace(zipped)
            self.uploads.save(upload)
        self.queue.add(upload)
        return upload

    async def _copy(self, chunks: AsyncIterator[bytes], file: BinaryIO) -> None:
        try:
            async with asyncio.timeout(self._settings.upload_s):
                async for chunk in chunks:
                    self.check_size(file.tell() + len(chunk))
                    file.write(chunk)
        except TimeoutError:
            message = Message("uploads.too_slow", most=self._settings.upload_s)
            raise RefusalError(RefusalReason.LIMIT, message) from None

    @contextmanager
    def _storing_upload(self, entrant: Entrant, *files: Path) -> Iterator[None]:
        """A failure deletes the files. If it is the machine's, the attempt is not counted."""
        try:
            with _refusing_if_not_stored(entrant):
                yield
        except BaseException as error:
            for path in files:
                with suppress(OSError):
                    path.unlink()
            is_machines = isinstance(error, RefusalError) and error.reason is RefusalReason.MACHINE
            if is_machines and self._attempts[entrant.id]:
                self._attempts[entrant.id].pop()
            raise

    def _check_is_open(self, entrant: Entrant) -> None:
        if not self._deadlines.is_open(entrant):
            raise RefusalError(RefusalReason.CLOSED, Message("uploads.closed"))


@contextmanager
def _refusing_if_not_stored(entrant: Entrant) -> Iterator[None]:
    try:
        yield
    except MACHINE_FAILURES as error:
        log.error("What %s sent could not be stored, and was refused: %s", printable(entrant.name), error)
        raise RefusalError(RefusalReason.MACHINE, CANNOT_STORE) from None
