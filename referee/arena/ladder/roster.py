"""The list of the bots that are in the arena now."""

import asyncio
import logging
from dataclasses import replace
from pathlib import Path

from referee.arena.ladder.remote_seat import RemoteSeat
from referee.build.sources import BotSettings, Source, source_at
from referee.inputs.errors import InputError
from referee.inputs.text import printable
from referee.match.scheduled import BotId
from referee.runtime.builder import Builder
from referee.store.entrants import REMOTE, Entrant, Entrants, Version
from referee.tournament.entries import Entries

log = logging.getLogger(__name__)


class Roster:
    """The arena's current bots: the organiser's own, the submitted ones and the remote ones."""

    def __init__(
        self, entrants: Entrants, builder: Builder, folder: Path, organisers: Entries, game: str
    ) -> None:
        self._game = game
        self.entrants = entrants
        self.builder = builder
        self.folder = folder
        self.programs = organisers.programs
        """Every version that was built, since a table may still be playing an old one."""
        self.remotes: dict[BotId, RemoteSeat] = {}
        self.organiser_bots = organisers.bots
        self.excluded = tuple(organisers.excluded)
        self.bots = tuple(self.organiser_bots)
        """The current bots, with the newest last."""
        self.changed = asyncio.Event()
        self._unbuildable: set[Version] = set()

    def name_for(self, entrant: Entrant, wanted: str) -> str:
        return self.entrants.name_for(entrant, wanted, {bot.name for bot in self.organiser_bots})

    def is_available(self, bot: BotId) -> bool:
        return bot in self.programs or (bot in self.remotes and self.remotes[bot].can_play)

    def connect(self, entrant: Entrant, seat: RemoteSeat) -> None:
        """Register an entrant's remote bot. A second stream from the same entrant replaces the first."""
        wanted = f"{entrant.name} (remote)"
        bot = BotId(self.name_for(entrant, wanted), REMOTE)
        if wanted not in self.entrants.bots_of(entrant):
            self.entrants.add(entrant, wanted, Version(bot.name, 1, REMOTE, ""))
        if bot in self.remotes:
            self.remotes[bot].stream.close()
        self.remotes[bot] = seat
        log.info("%s is connected", printable(bot.name))
        self.update()
        self.changed.set()

    async def refresh(self) -> None:
        """Reload the entrants from the store, which `referee invite` changes from another process."""
        for version in self.entrants.playing():
            bot = BotId(version.bot, version.hash)
            if version.archive and bot not in self.programs and version not in self._unbuildable:
                try:
                    archive = self.folder / version.archive
                    source = await asyncio.to_thread(submitted_source, archive, archive.parent)
                    replace(source, name=bot.name).check_plays(self._game)
                    self.programs[bot] = replace(await self.builder.build(source), identity=bot)
                except InputError as error:
                    self._unbuildable.add(version)
                    log.warning("%s is left out: %s", printable(bot.name), printable(str(error)))
        for seat in self.remotes.values():
            if seat.can_play and not self.entrants.entrant(seat.token):
                seat.stream.close()
        self.update()

    def update(self) -> None:
        organiser_names = {bot.name for bot in self.organiser_bots}
        entered = (BotId(version.bot, version.hash) for version in self.entrants.playing())
        ready = (
            bot
            for bot in entered
            if bot.name not in organiser_names and (bot in self.programs or bot.hash == REMOTE)
        )
        if (bots := (*self.organiser_bots, *ready)) != self.bots:
            self.bots = bots
            self.changed.set()


def submitted_source(place: Path, home: Path) -> Source:
    """The source of a submitted bot, read from its zip or its unpacked files.

    Its origin is `home`, the folder of all the bot's versions, so that they share build caches.
    """
    return replace(source_at(place, BotSettings(bot=place.name)), origin=home, whole=True)
