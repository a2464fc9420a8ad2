"""From an uploaded zip to a bot that plays, whichever way the upload came."""

import asyncio
import logging
import os
import tempfile
import time
from collections import defaultdict, deque
from collections.abc import AsyncIterator
from dataclasses import replace
from enum import Enum
from pathlib import Path
from typing import NamedTuple

from referee.arena.registry import Entrant, Version
from referee.arena.roster import Roster, submitted_source
from referee.inputs.errors import InputError, located
from referee.match.fixture import Terms
from referee.players.building.archives import unzip
from referee.players.building.cache import remove
from referee.players.building.manifest import check_name
from referee.players.check import Check, CheckStep
from referee.report.site.rendering import slug
from referee.report.text import printable
from referee.tournament.file import ArenaForm
from referee.tournament.store import Store

log = logging.getLogger(__name__)

SUBMISSIONS = "submissions"
_HOUR_S = 3600


class Ground(Enum):
    TOKEN = "token"
    CLOSED = "closed"
    LIMIT = "limit"


class RefusalError(Exception):
    """The submission was not looked at."""

    def __init__(self, ground: Ground, message: str) -> None:
        super().__init__(message)
        self.ground = ground


class Verdict(NamedTuple):
    accepted: bool
    bot: str = ""
    version: int = 0


News = CheckStep | Verdict


class Intake:
    def __init__(
        self, store: Store, roster: Roster, terms: Terms, settings: ArenaForm, unsandboxed: bool
    ) -> None:
        self._store = store
        self._roster = roster
        self._terms = terms
        self._settings = settings
        self._unsandboxed = unsandboxed
        self._attempts: defaultdict[int, deque[float]] = defaultdict(deque)
        self._checking: dict[int, asyncio.Task[None]] = {}
        self._bench = asyncio.Lock()  # one check at a time, on the core that the ladder leaves free

    @property
    def obstacle(self) -> str | None:
        """Why nobody can submit now."""
        if not (self._unsandboxed or self._roster.builder.host.sandboxes(self._terms.limits)):
            return "this arena has no sandbox, and was not started with --allow-unsandboxed-uploads"
        return "submissions are closed" if self._store.fact("closed") else None

    def admit(self, token: str) -> Entrant:
        """All that can be refused before a byte is read."""
        if (entrant := self._roster.registry.entrant(token)) is None:
            raise RefusalError(Ground.TOKEN, "the token is wrong, or was revoked")
        if obstacle := self.obstacle:
            raise RefusalError(Ground.CLOSED, obstacle)
        attempts, most = self._attempts[entrant.id], self._settings.submissions_per_hour
        while attempts and attempts[0] < time.monotonic() - _HOUR_S:
            attempts.popleft()
        if len(attempts) >= most:
            minutes = (attempts[0] + _HOUR_S - time.monotonic()) // 60 + 1
            raise RefusalError(
                Ground.LIMIT, f"submissions_per_hour is {most}; try again in {minutes:.0f} min"
            )
        attempts.append(time.monotonic())
        return entrant

    def check_size(self, size: int) -> None:
        if size > self._settings.upload_mb << 20:
            raise RefusalError(
                Ground.LIMIT, f"the zip is larger than upload_mb, which is {self._settings.upload_mb}"
            )

    async def receive(self, chunks: AsyncIterator[bytes]) -> Path:
        upload = Path(tempfile.mkdtemp(dir=self._roster.builder.host.folder), "upload.zip")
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
                raise RefusalError(Ground.LIMIT, message) from None
            raise
        return upload

    def examine(self, entrant: Entrant, name: str, upload: Path) -> AsyncIterator[News]:
        """It goes on to its verdict whether or not anybody still listens."""
        if obstacle := self.obstacle:  # it may have come during the upload
            _discard(upload)
            raise RefusalError(Ground.CLOSED, obstacle)
        if entrant.id in self._checking:
            _discard(upload)
            raise RefusalError(Ground.LIMIT, "one submission at a time: your last is still being checked")
        queue: asyncio.Queue[News] = asyncio.Queue()
        self._checking[entrant.id] = asyncio.create_task(self._examine(entrant, name, upload, queue))

        async def news() -> AsyncIterator[News]:
            while isinstance(item := await queue.get(), CheckStep):
                yield item
            yield item

        return news()

    async def finish(self) -> None:
        """Waits for the verdicts on all that came in time."""
        while self._checking:
            await asyncio.wait(self._checking.values())

    async def stop(self) -> None:
        tasks = list(self._checking.values())
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    async def _examine(self, entrant: Entrant, name: str, upload: Path, queue: asyncio.Queue[News]) -> None:
        verdict = Verdict(False)
        try:
            async with self._bench:
                verdict = await self._judge(entrant, name, upload, queue)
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
            queue.put_nowait(verdict)
            _discard(upload)
        outcome = (
            f"{verdict.bot}, version {verdict.version}" if verdict.accepted else "a bot that was refused"
        )
        log.info("%s submitted %s", printable(entrant.name), printable(outcome))

    async def _judge(self, entrant: Entrant, name: str, upload: Path, queue: asyncio.Queue[News]) -> Verdict:
        roster, settings, game = self._roster, self._settings, self._terms.rules.name
        (files := upload.with_suffix("")).mkdir()
        await asyncio.to_thread(unzip, upload, files, settings.unpacked_mb << 20)
        source = await asyncio.to_thread(submitted_source, files, files)
        with located("the bot's name "):
            wanted = source.manifest.name or check_name(name or entrant.name)
        own = roster.registry.bots_of(entrant).keys() - {f"{entrant.name} (remote)"}
        if wanted not in own and len(own) >= settings.bots_per_entrant:
            raise InputError(
                f"bots_per_entrant is {settings.bots_per_entrant}; replace one of {', '.join(sorted(own))}"
            )
        if game not in source.manifest.games:
            raise InputError(f"this arena plays {game}, which bot.toml does not list among its games")
        home = roster.folder / SUBMISSIONS / slug(entrant.name) / slug(wanted)
        check = Check(roster.builder, replace(source, origin=home), self._terms.clock, self._terms)
        async for step in check.steps():
            queue.put_nowait(step._replace(problem=step.problem.replace(f"{home}: ", "")))
        if check.program is None:
            if check.built and all(program.built != check.built for program in roster.programs.values()):
                await asyncio.to_thread(remove, check.built)
            return Verdict(False)
        bot = check.program.identity._replace(name=roster.name_for(entrant, wanted))
        number = roster.registry.next_number(bot.name)
        await asyncio.to_thread(_keep, upload, archive := home / f"{number}.zip")
        roster.programs[bot] = replace(check.program, identity=bot)
        roster.registry.add(
            entrant,
            wanted,
            Version(bot.name, number, bot.hash, archive.relative_to(roster.folder).as_posix()),
        )
        roster.update()
        return Verdict(True, bot.name, number)


def _keep(upload: Path, archive: Path) -> None:
    archive.parent.mkdir(parents=True, exist_ok=True)
    with archive.open("wb") as file:
        file.write(upload.read_bytes())
        file.flush()
        os.fsync(file.fileno())


def _discard(upload: Path) -> None:
    remove(upload.parent)
