"""Receives an uploaded zip, checks it and enters it as a bot, for both gRPC and the web form."""

import asyncio
import logging
import os
import tempfile
import time
from collections import defaultdict, deque
from collections.abc import AsyncIterator, Callable, Collection
from dataclasses import replace
from datetime import UTC, datetime
from enum import Enum
from pathlib import Path
from typing import NamedTuple

from referee.arena.ladder.roster import Roster, submitted_source
from referee.build.archives import unzip
from referee.build.cache import remove
from referee.build.manifest import check_name
from referee.game.contract import Json
from referee.inputs.errors import InputError, located
from referee.inputs.text import printable
from referee.match.config import MatchConfig
from referee.match.scheduled import BotId
from referee.report.site.rendering import slug
from referee.store.arena_state import ArenaState
from referee.store.entrants import Entrant, Version
from referee.tools.check import Check
from referee.tools.check_steps import CheckStep
from referee.tournament.config import ArenaSettings

log = logging.getLogger(__name__)

SUBMISSIONS = "submissions"
_HOUR_S = 3600


class RefusalReason(Enum):
    """Why a submission was refused before its check: a wrong token, a closed arena or a limit."""

    TOKEN = "token"
    CLOSED = "closed"
    LIMIT = "limit"


class RefusalError(Exception):
    """An error that refuses a submission before the bot is checked."""

    def __init__(self, reason: RefusalReason, message: str) -> None:
        super().__init__(message)
        self.reason = reason


class SubmissionResult(NamedTuple):
    """The outcome of a submission's check, with the bot's name and version if it was accepted."""

    accepted: bool
    bot: str = ""
    version: int = 0

    def to_json(self) -> Json:
        return {"accepted": self.accepted, "bot": self.bot, "version": self.version}


SubmissionUpdate = CheckStep | SubmissionResult


class Submissions:
    """The arena's handler of uploads: it enforces the limits, checks each bot and adds it to the roster."""

    def __init__(
        self,
        arena_state: ArenaState,
        roster: Roster,
        config: MatchConfig,
        settings: ArenaSettings,
        unsandboxed: bool,
    ) -> None:
        self._arena_state = arena_state
        self._roster = roster
        self._config = config
        self._settings = settings
        self._unsandboxed = unsandboxed
        self._attempts: defaultdict[int, deque[float]] = defaultdict(deque)
        self._checking: dict[int, asyncio.Task[None]] = {}
        self._unwanted_folders: list[Path] = []
        """What refused submissions have left in the cache."""
        self._check_lock = asyncio.Lock()  # one check at a time, on the core that the ladder leaves free

    @property
    def closed_reason(self) -> str | None:
        """The reason why submissions are refused now, or None if they are open."""
        if not (self._unsandboxed or self._roster.builder.runtime.sandboxes(self._config.limits)):
            return "this arena has no sandbox, and was not started with --allow-unsandboxed-uploads"
        return "submissions are closed" if self._arena_state.is_closed else None

    def admit(self, token: str) -> Entrant:
        """Make the checks that need none of the upload: the token, the arena being open, the rate limit."""
        if (entrant := self._roster.entrants.entrant(token)) is None:
            raise RefusalError(RefusalReason.TOKEN, "the token is wrong, or was revoked")
        if closed_reason := self.closed_reason:
            raise RefusalError(RefusalReason.CLOSED, closed_reason)
        attempts, most = self._attempts[entrant.id], self._settings.submissions_per_hour
        while attempts and attempts[0] < time.monotonic() - _HOUR_S:
            attempts.popleft()
        if len(attempts) >= most:
            minutes = (attempts[0] + _HOUR_S - time.monotonic()) // 60 + 1
            raise RefusalError(
                RefusalReason.LIMIT, f"submissions_per_hour is {most}; try again in {minutes:.0f} min"
            )
        attempts.append(time.monotonic())
        return entrant

    def check_size(self, size: int) -> None:
        if size > self._settings.upload_mb << 20:
            raise RefusalError(
                RefusalReason.LIMIT, f"the zip is larger than upload_mb, which is {self._settings.upload_mb}"
            )

    async def receive(self, chunks: AsyncIterator[bytes]) -> Path:
        upload = Path(tempfile.mkdtemp(dir=self._roster.builder.runtime.folder), "upload.zip")
        try:
            async with asyncio.timeout(self._settings.upload_s):
                with upload.open("wb") as file:
                    async for chunk in chunks:
                        self.check_size(file.tell() + len(chunk))
                        file.write(chunk)
        except BaseException as error:
            _discard(upload)
            if isinstance(error, TimeoutError):
                message = f"the upload took longer than upload_s, which is {self._settings.upload_s}"
                raise RefusalError(RefusalReason.LIMIT, message) from None
            raise
        return upload

    def check_upload(self, entrant: Entrant, name: str, upload: Path) -> AsyncIterator[SubmissionUpdate]:
        """Start checking the upload, and return its updates.

        The check runs to its end even if nobody reads them.
        """
        # The arena may have closed during the upload.
        if closed_reason := self.closed_reason:
            _discard(upload)
            raise RefusalError(RefusalReason.CLOSED, closed_reason)
        if entrant.id in self._checking:
            _discard(upload)
            raise RefusalError(
                RefusalReason.LIMIT, "one submission at a time: your last is still being checked"
            )
        queue: asyncio.Queue[SubmissionUpdate] = asyncio.Queue()
        self._checking[entrant.id] = asyncio.create_task(self._check_and_report(entrant, name, upload, queue))

        async def updates() -> AsyncIterator[SubmissionUpdate]:
            while isinstance(item := await queue.get(), CheckStep):
                yield item
            yield item

        return updates()

    async def finish(self) -> None:
        """Wait until every submission that was received in time has been checked."""
        while self._checking:
            await asyncio.wait(self._checking.values())

    async def tidy_cache(self, still_playing: Callable[[], Collection[BotId]]) -> None:
        """Waits its turn behind any check, whose build is not in the roster yet."""
        async with self._check_lock:
            unwanted, self._unwanted_folders = self._unwanted_folders, []
            await self._roster.tidy_cache(still_playing(), unwanted)

    async def stop(self) -> None:
        tasks = list(self._checking.values())
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    async def _check_and_report(
        self, entrant: Entrant, name: str, upload: Path, queue: asyncio.Queue[SubmissionUpdate]
    ) -> None:
        result = SubmissionResult(False)
        try:
            async with self._check_lock:
                result = await self._check(entrant, name, upload, queue)
        except InputError as error:
            queue.put_nowait(
                CheckStep("is a bot", str(error).replace(str(upload.with_suffix("")), "the zip"))
            )
        except Exception as error:
            log.error("a submission could not be checked: %r", error)
            queue.put_nowait(
                CheckStep("is checked", "the arena itself failed, by no fault of the bot; try again")
            )
        finally:
            del self._checking[entrant.id]
            queue.put_nowait(result)
            _discard(upload)
        outcome = f"{result.bot}, version {result.version}" if result.accepted else "a bot that was refused"
        log.info("%s submitted %s", printable(entrant.name), printable(outcome))

    async def _check(
        self, entrant: Entrant, name: str, upload: Path, queue: asyncio.Queue[SubmissionUpdate]
    ) -> SubmissionResult:
        roster, settings, game = self._roster, self._settings, self._config.rules.name
        (files := upload.with_suffix("")).mkdir()
        await asyncio.to_thread(unzip, upload, files, settings.unpacked_mb << 20)
        source = await asyncio.to_thread(submitted_source, files, files)
        with located("the bot's name "):
            wanted = source.manifest.name or check_name(name or entrant.name)
        own = roster.entrants.bots_of(entrant).keys() - {f"{entrant.name} (remote)"}
        if wanted not in own and len(own) >= settings.bots_per_entrant:
            raise InputError(
                f"bots_per_entrant is {settings.bots_per_entrant}; replace one of {', '.join(sorted(own))}"
            )
        replace(source, name=wanted).check_plays(game)
        home = roster.folder / SUBMISSIONS / slug(entrant.name) / slug(wanted)
        check = Check(roster.builder, replace(source, origin=home), self._config.clock, [game], self._config)
        async for step in check.steps():
            queue.put_nowait(step._replace(problem=step.problem.replace(f"{home}: ", "")))
        if check.program is None:
            self._unwanted_folders += filter(None, [check.built])
            if not home.exists():  # no version of this bot has been accepted
                self._unwanted_folders.append(roster.builder.home_of(home))
            return SubmissionResult(False)
        bot = check.program.identity._replace(name=roster.name_for(entrant, wanted))
        number = roster.entrants.next_number(entrant, wanted)
        await asyncio.to_thread(_save_archive, upload, archive := home / f"{number}.zip")
        roster.add(replace(check.program, identity=bot), archive)
        roster.entrants.add(
            entrant,
            wanted,
            Version(
                bot.name, number, bot.hash, archive.relative_to(roster.folder).as_posix(), datetime.now(UTC)
            ),
        )
        roster.update()
        return SubmissionResult(True, bot.name, number)


def _save_archive(upload: Path, archive: Path) -> None:
    archive.parent.mkdir(parents=True, exist_ok=True)
    with archive.open("wb") as file:
        file.write(upload.read_bytes())
        file.flush()
        os.fsync(file.fileno())


def _discard(upload: Path) -> None:
    remove(upload.parent)
