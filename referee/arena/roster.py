"""Who is in the arena now: the organiser's own bots, the submitted ones, and those that are connected."""

import asyncio
import logging
from dataclasses import replace
from pathlib import Path

from referee.arena.registry import REMOTE, Entrant, Registry, Version
from referee.inputs.errors import InputError
from referee.match.faults import Offence, Reason
from referee.match.fixture import Identity
from referee.players.building.build import Builder
from referee.players.building.sources import BotForm, Source, source_at
from referee.players.link import Link
from referee.players.program import Program
from referee.players.seat import Discount, Seat
from referee.report.text import printable

log = logging.getLogger(__name__)


class RemoteSeat(Seat):
    """One stream from an entrant's machine. Once that ends, so does the seat."""

    def __init__(self, link: Link, token: str, latency_ms: int) -> None:
        super().__init__()
        self.token = token
        self.stream = link
        self._latency_ms = latency_ms
        self._opened = False

    @property
    def is_connected(self) -> bool:
        return not self.stream.gone and (self.link is not None or not self._opened)

    async def open(self) -> Link | Offence:
        opened, self._opened = self._opened, True
        return Offence(Reason.NO_START, "is no longer connected") if opened else self.stream

    def watch(self) -> Discount:
        return lambda ms: max(ms - self._latency_ms, 0)


class Roster:
    def __init__(self, registry: Registry, builder: Builder, folder: Path, house: list[Program]) -> None:
        self.registry = registry
        self.builder = builder
        self.folder = folder
        self.programs = {program.identity: program for program in house}
        """Every version that was built, since a table may still be playing an old one."""
        self.remotes: dict[Identity, RemoteSeat] = {}
        self.house = [program.identity for program in house]
        self.bots = tuple(self.house)
        """The newest last."""
        self.changed = asyncio.Event()
        self._unbuildable: set[Version] = set()

    def name_for(self, entrant: Entrant, wanted: str) -> str:
        return self.registry.name_for(entrant, wanted, {bot.name for bot in self.house})

    def is_available(self, bot: Identity) -> bool:
        return bot in self.programs or (bot in self.remotes and self.remotes[bot].is_connected)

    def connect(self, entrant: Entrant, seat: RemoteSeat) -> None:
        """A second stream of one entrant takes the place of the first."""
        wanted = f"{entrant.name} (remote)"
        bot = Identity(self.name_for(entrant, wanted), REMOTE)
        if wanted not in self.registry.bots_of(entrant):
            self.registry.add(entrant, wanted, Version(bot.name, 1, REMOTE, ""))
        if bot in self.remotes:
            self.remotes[bot].stream.hang_up()
        self.remotes[bot] = seat
        log.info("%s is connected", printable(bot.name))
        self.update()
        self.changed.set()

    async def refresh(self) -> None:
        """Follows the registry, which `referee invite` changes from another process."""
        for version in self.registry.playing():
            bot = Identity(version.bot, version.hash)
            if version.archive and bot not in self.programs and version not in self._unbuildable:
                try:
                    archive = self.folder / version.archive
                    source = await asyncio.to_thread(submitted_source, archive, archive.parent)
                    self.programs[bot] = replace(await self.builder.build(source), identity=bot)
                except InputError as error:
                    self._unbuildable.add(version)
                    log.warning("%s is left out: %s", printable(bot.name), printable(str(error)))
        for seat in self.remotes.values():
            if seat.is_connected and not self.registry.entrant(seat.token):
                seat.stream.hang_up()
        self.update()

    def update(self) -> None:
        house_names = {bot.name for bot in self.house}
        entered = (Identity(version.bot, version.hash) for version in self.registry.playing())
        ready = (
            bot
            for bot in entered
            if bot.name not in house_names and (bot in self.programs or bot.hash == REMOTE)
        )
        if (bots := (*self.house, *ready)) != self.bots:
            self.bots = bots
            self.changed.set()


def submitted_source(place: Path, home: Path) -> Source:
    """From a zip or its files. Its origin is the home of the bot's versions, so they share caches."""
    return replace(source_at(place, BotForm(bot=place.name)), origin=home, whole=True)
