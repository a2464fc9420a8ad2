"""Reads an arena's finished matches for its visitors, and gives each only what they may see."""

import asyncio
from collections.abc import Callable, Collection
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple, TypeVar

from referee.arena.server.final import Finals
from referee.match.record import Record, Result
from referee.store.opening import open_store
from referee.store.published_matches import PublishedMatch, PublishedMatches
from referee.store.store import Store
from referee.store.tournament_state import TournamentState
from referee.tournament.public_view import public_match, public_record

T = TypeVar("T")

_MOST_SEARCHED = 10_000


class FoundMatch(NamedTuple):
    """A published match, with the results folder that holds it."""

    folder: Path
    record: Record


class LeftOut(NamedTuple):
    """A bot that was not entered, with the whole cause."""

    final: int
    """The number of the final, or 0 for the ladder."""
    bot: str
    cause: str


class MatchReader:
    """Runs queries on the published matches, one at a time, in a thread that keeps the event loop free."""

    def __init__(self, folder: Path, finals: Finals) -> None:
        self._folder = folder
        self._finals = finals
        self._reader_thread = ThreadPoolExecutor(1)

    async def page(
        self, names: Collection[str] | None, before: int, most: int, final: int | None
    ) -> tuple[list[Result], int]:
        """`PublishedMatches.page` of the ladder, or of a final that is over."""
        results, following = await self._read(
            self._finals.finished[final] if final else self._folder,
            lambda store: PublishedMatches(store).page(names, before, most),
        )
        return [public_match(result) for result in results], following

    async def search(
        self,
        names: Collection[str],
        is_wanted: Callable[[PublishedMatch], bool],
        before: int,
        most: int,
        final: int,
    ) -> tuple[list[PublishedMatch], int]:
        """The latest wanted matches of these bots, and the `before` at which the search goes on, or 0."""

        def search_in(store: Store) -> tuple[list[PublishedMatch], int]:
            found: list[PublishedMatch] = []
            matches = PublishedMatches(store).latest_of(names, before, _MOST_SEARCHED + 1)
            for searched, match in enumerate(matches):
                if searched == _MOST_SEARCHED or len(found) == most:
                    return found, match.position + 1
                if is_wanted(match):
                    found.append(match._replace(result=public_match(match.result)))
            return found, 0

        return await self._read(self._finals.finished[final] if final else self._folder, search_in)

    async def find(self, match_id: str, own: Collection[str] = ()) -> FoundMatch | None:
        """The match, in the ladder or in any final. Only the bots named in `own` keep what is private."""
        for folder in (self._folder, *reversed(self._finals.finished.values())):
            if record := await self._read(folder, lambda store: PublishedMatches(store).record(match_id)):
                return FoundMatch(folder, public_record(record, own))
        return None

    async def left_out(self, own: Collection[str] | None) -> list[LeftOut]:
        """Those of the `own` bots that the ladder or a finished final left out. None asks for all of them."""
        found = []
        for final, folder in {0: self._folder, **self._finals.finished}.items():
            state = await self._read(folder, TournamentState.load)
            found += [LeftOut(final, bot.bot, bot.cause) for bot in state.excluded]
        return [absent for absent in found if own is None or absent.bot in own]

    async def _read(self, folder: Path, request: Callable[[Store], T]) -> T:
        def look_up() -> T:
            with open_store(folder) as store:
                return request(store)

        return await asyncio.get_running_loop().run_in_executor(self._reader_thread, look_up)


def is_published(store: Store, match_id: str) -> bool:
    bounds = [bytes.fromhex(match_id.ljust(32, filler)) for filler in "0f"]
    return (
        store.db.execute("SELECT 1 FROM published WHERE key BETWEEN ? AND ?", bounds).fetchone() is not None
    )
