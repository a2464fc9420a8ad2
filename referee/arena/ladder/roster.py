"""The list of the bots that are in the arena now."""

import asyncio
import logging
import time
from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from referee.arena.ladder.remote_seat import RemoteSeat
from referee.arena.retries import MACHINE_FAILURES, pause_s
from referee.arena.server.bot_names import REMOTE_SUFFIX, BotNames
from referee.build.bot_settings import BotSettings
from referee.build.cache_pruning import discard
from referee.build.sources import Source, source_at
from referee.inputs.errors import InputError, MachineError
from referee.inputs.text import printable
from referee.match.scheduled import BotId
from referee.runtime.blame import check_tools_of_accepted_bot
from referee.runtime.builder import Builder
from referee.runtime.fetcher import FetchError
from referee.runtime.program import Program
from referee.store.entrants import REMOTE, Entrant, Entrants, Version
from referee.tournament.opening import Run

log = logging.getLogger(__name__)


class Roster:
    """The arena's current bots: the organiser's own, the submitted ones and the remote ones."""

    def __init__(self, entrants: Entrants, builder: Builder, run: Run) -> None:
        """The `run` has the organiser's own bots."""
        organisers = run.entries
        self._run = run
        self._tournament = run.tournament
        self._archives: dict[BotId, Path] = {}
        """The zip of each submitted bot in `programs`."""
        self.entrants = entrants
        self.builder = builder
        self.folder = run.folder
        self.programs = organisers.programs
        """The bots that are built. An old version stays while a table is still playing it."""
        self.remotes: dict[BotId, RemoteSeat] = {}
        self.organiser_bots = organisers.bots
        self.excluded = tuple(organisers.excluded)
        self.bots = tuple(self.organiser_bots)
        """The current bots, with the newest last. One that waits to be built keeps its results."""
        self.changed = asyncio.Event()
        self._unbuildable: set[Version] = set()
        self._failures: Counter[Version] = Counter()
        """How often the machine has kept each version from being built."""
        self._next_attempt: dict[Version, float] = {}

    def is_left_out(self, version: Version) -> bool:
        """Whether an accepted version no longer builds, by its own fault."""
        return version in self._unbuildable

    def is_available(self, bot: BotId) -> bool:
        return bot in self.programs or (bot in self.remotes and self.remotes[bot].can_play)

    def connect(self, entrant: Entrant, seat: RemoteSeat, names: BotNames) -> None:
        """Register an entrant's remote bot. A second stream from the same entrant replaces the first."""
        wanted = entrant.name + REMOTE_SUFFIX
        bot = BotId(names.name_for(entrant, wanted), REMOTE)
        if all(version.bot != bot.name for _, version in self.entrants.playing()):
            number = self.entrants.next_number(entrant, wanted)
            self.entrants.add(entrant, wanted, Version(bot.name, number, REMOTE, "", datetime.now(UTC)))
        if bot in self.remotes:
            self.remotes[bot].stream.close()
        self.remotes[bot] = seat
        log.info("%s is connected", printable(bot.name))
        self.update()
        self.changed.set()

    def refresh(self) -> None:
        """Reload the entrants from the store, which `referee invite` changes from another process."""
        for seat in self.remotes.values():
            if seat.can_play and not self.entrants.entrant(seat.token):
                seat.stream.close()
        self.update()

    async def build_missing(self) -> None:
        """Build each submitted bot that is not ready. After a failure of the machine, a later call does."""
        for _, version in self.entrants.playing():
            is_due = self._next_attempt.get(version, 0) <= time.monotonic()
            if not version.archive or version in self._unbuildable or not is_due:
                continue
            try:
                await self.build(version)
            except InputError as error:
                self._unbuildable.add(version)
                log.warning("%s is left out: %s", printable(version.bot), printable(str(error)))
            except MACHINE_FAILURES as error:
                self._failures[version] += 1
                self._next_attempt[version] = time.monotonic() + pause_s(self._failures[version])
                log.error("%s waits to be built: %s", printable(version.bot), printable(str(error)))
        self.update()

    async def build(self, version: Version) -> None:
        """Put a submitted version in `programs`. Raises `InputError` if it fails by its own fault."""
        bot, archive = BotId(version.bot, version.hash), self.folder / version.archive
        if bot in self.programs:
            return
        try:
            source = await asyncio.to_thread(submitted_source, archive, archive.parent)
        except InputError as error:
            raise MachineError(
                f"the zip of {bot.name} was accepted, and now cannot be read: {error}"
            ) from None
        replace(source, name=bot.name).check_plays(self._tournament.config.rules.name)
        check_tools_of_accepted_bot(bot.name, source.manifest)
        try:
            self.add(replace(await self.builder.build(source), identity=bot), archive)
        except FetchError:
            if self.builder.may_fetch:
                raise
            raise MachineError(f"{bot.name} was accepted with fetch_dependencies, which is now off") from None

    async def forget_lost_builds(self) -> None:
        """Take out of `programs` each submitted bot whose built copy the cache has lost."""
        for bot in list(self._archives):
            if (program := self.programs.get(bot)) and not await asyncio.to_thread(program.is_intact):
                self.programs.pop(bot, None)
                self._archives.pop(bot, None)

    def add(self, program: Program, archive: Path) -> None:
        self.programs[program.identity] = program
        self._archives[program.identity] = archive

    async def repair(self) -> None:
        """Build again each bot whose built copy the cache has lost."""
        await self._run.repair()
        failures = []
        for bot, archive in list(self._archives.items()):
            if (program := self.programs.get(bot)) and not await asyncio.to_thread(program.is_intact):
                log.warning("The cache has lost %s, so it is built again", printable(bot.name))
                try:
                    await self.builder.rebuild(program, partial(submitted_source, archive, archive.parent))
                except MachineError as error:
                    failures.append(error)  # the other bots need not wait for this one
        if failures:
            raise failures[0]

    async def tidy_cache(self, still_playing: Collection[BotId], unwanted: Iterable[Path] = ()) -> None:
        """Delete the builds of replaced versions and the `unwanted` folders, and prune the cache."""
        folders = list(unwanted)
        for bot in self._archives.keys() - {*self.bots, *still_playing}:
            del self._archives[bot]
            folders += self.programs.pop(bot).readable[:1]
        cache_user = self.builder.runtime.cache_user
        if folders or cache_user.has_added:
            cache_user.use_only(folder for program in self.programs.values() for folder in program.readable)
            for folder in folders:
                await asyncio.to_thread(discard, folder)
            await asyncio.to_thread(cache_user.prune)

    def update(self) -> None:
        organiser_names = {bot.name for bot in self.organiser_bots}
        ready = (
            BotId(version.bot, version.hash)
            for _, version in self.entrants.playing()
            if version.bot not in organiser_names and version not in self._unbuildable
        )
        if (bots := (*self.organiser_bots, *dict.fromkeys(ready))) != self.bots:
            self.bots = bots
            self.changed.set()


def submitted_source(place: Path, home: Path) -> Source:
    """The source of a submitted bot, read from its zip or its unpacked files.

    Its origin is `home`, the folder of all the bot's versions, so that they share build caches.
    """
    return replace(source_at(place, BotSettings(bot=place.name)), origin=home, whole=True)
