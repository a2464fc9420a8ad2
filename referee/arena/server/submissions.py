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
from typing import BinaryIO, NamedTuple

from referee.arena.retries import MACHINE_FAILURES
from referee.arena.server.check_queue import CheckQueue
from referee.arena.server.refusals import RefusalError, RefusalReason
from referee.arena.server.upload_check import UploadChecker
from referee.build.manifest import NAME_LENGTH
from referee.inputs.text import printable
from referee.inputs.text_files import tidy_name
from referee.inputs.times import show_time
from referee.store.deadlines import Deadlines
from referee.store.entrants import Entrant, Entrants, Entry
from referee.store.store import Store
from referee.store.uploads import Upload, Uploads
from referee.tournament.settings import ArenaSettings
from referee.translations.message import Message

log = logging.getLogger(__name__)

_HOUR_S = 3600
NO_SANDBOX = Message("uploads.no_sandbox")
CANNOT_STORE = Message("uploads.cannot_store")


class UploadRequest(NamedTuple):
    """What the sender says of an upload. `Upload` explains each field."""

    name: str = ""
    public_name: str = ""
    replaces: str = ""
    is_new: bool = False
    id: str = ""


class Submissions:
    """What entrants may do to their bots, and until when: upload, withdraw, choose and restore them."""

    def __init__(
        self, store: Store, checker: UploadChecker, settings: ArenaSettings, may_run_uploads: bool, jobs: int
    ) -> None:
        self.uploads = Uploads(store)
        self.queue = CheckQueue(self.uploads, checker, jobs, Entrants(store).team_of)
        self.may_run_uploads = may_run_uploads
        self._entrants = Entrants(store)
        self._deadlines = Deadlines(store)
        self._checker = checker
        self._settings = settings
        self._attempts: defaultdict[int, deque[float]] = defaultdict(deque)

    def closed_reason(self, entrant: Entrant | None = None) -> Message | None:
        """The reason why the entrant may not submit now, or None if it may."""
        return self._why_too_late(entrant) if self.may_run_uploads else NO_SANDBOX

    def withdraw(self, entrant: Entrant, bot: str) -> Entry:
        self._check_is_open(entrant)
        with _refusing_if_not_stored(entrant):
            return self._entrants.withdraw(bot, entrant)

    def choose(self, entrant: Entrant, bot: str | None) -> None:
        self._check_is_open(entrant)
        with _refusing_if_not_stored(entrant):
            self._entrants.choose(entrant, bot)

    def restore(self, entrant: Entrant, bot: str, number: int) -> None:
        """Go back to an earlier version. That enters a withdrawn bot again, if there is room for it."""
        self._check_is_open(entrant)
        with _refusing_if_not_stored(entrant):
            self._entrants.restore(entrant, bot, number)
        if len(self._entrants.submitted_bots(entrant)) > (most := self._settings.bots_per_entrant):
            raise RefusalError(RefusalReason.LIMIT, Message("versions.no_room", most=most))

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

    def enqueue(self, entrant: Entrant, received: Path, request: UploadRequest) -> Upload:
        """Store the upload, so that it is checked even if its sender goes or the server is restarted."""
        if earlier := self.uploads.find(entrant, request.id):
            received.unlink(missing_ok=True)
            return earlier  # the same request came twice at once
        upload = Upload(
            request.id or secrets.token_hex(8),
            entrant,
            datetime.now(UTC),
            request.name[:1000],
            request.replaces[:1000],
            request.is_new,
            public_name=tidy_name(request.public_name[:1000])[:NAME_LENGTH].strip(),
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
        if reason := self._why_too_late(entrant):
            raise RefusalError(RefusalReason.CLOSED, reason)

    def _why_too_late(self, entrant: Entrant | None) -> Message | None:
        if (closure := self._deadlines.closure(entrant)) is None:
            return None
        if closure.time is None:
            return Message("closed.at_unknown_time")
        time = show_time(closure.time, self._deadlines.zone)
        if closure.reason == "organiser":
            return Message("closed.by_organiser", time=time)
        if closure.reason == "extension":
            return Message("closed.by_extension", time=time)
        return Message("closed.by_deadline", time=time)


@contextmanager
def _refusing_if_not_stored(entrant: Entrant) -> Iterator[None]:
    try:
        yield
    except MACHINE_FAILURES as error:
        log.error("What %s sent could not be stored, and was refused: %s", printable(entrant.name), error)
        raise RefusalError(RefusalReason.MACHINE, CANNOT_STORE) from None
