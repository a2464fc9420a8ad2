"""Access to an arena's published matches."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from contextlib import nullcontext
from datetime import UTC, datetime
from itertools import islice
from typing import NamedTuple

from referee.inputs.errors import InputError
from referee.match.config import MatchConfig
from referee.match.record import Record, Result
from referee.match.scheduled import BotId
from referee.store.lineups import Lineups
from referee.store.store import Store


class PublishedMatch(NamedTuple):
    """A match's result, with the versions that played it."""

    position: int
    result: Result
    bots: tuple[BotId, ...]
    time: datetime | None
    """When its table, or its final, was over. None if the release that played it did not note that."""


class PublishedMatches:
    """The matches of an arena that are public, because their deals will not be played again."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._lineups = Lineups(store)

    def add(self, keys: Iterable[bytes]) -> None:
        """On a ladder, add all the matches of a deal in one call."""
        with nullcontext() if self._store.db.in_transaction else self._store.transaction():
            self._store.db.execute(
                "INSERT OR REPLACE INTO publication_times "
                "SELECT coalesce(max(position), 0) + 1, ? FROM published",
                (datetime.now(UTC).isoformat(),),
            )
            self._store.db.executemany(
                "INSERT OR IGNORE INTO published (key) VALUES (?)", ((key,) for key in keys)
            )
            self._lineups.update()

    def replace_by_schedule(self) -> None:
        """Publish exactly the scheduled matches.

        A final does this once it is over, since all its tables share their deals.
        """
        with self._store.transaction():
            keys = list(self._store.schedule())
            if self._lineups.is_up_to_date and keys == [key for _, key, _, _ in self._store.published()]:
                return  # so that they keep their time
            self._store.db.execute("DELETE FROM published")
            self._lineups.clear()
            self.add(keys)

    def reschedule(self, bots: Collection[BotId], config: MatchConfig) -> Counter[tuple[BotId, BotId]]:
        """Make the schedule the published matches that these bots played under this config.

        It stays so as more are published. Returns `Lineups.meetings`.
        """
        self._lineups.follow_roster(bots, config)
        return self._lineups.meetings()

    def page(self, names: Collection[str] | None, before: int, most: int) -> tuple[list[Result], int]:
        """One page of results, latest first, and the position of the next page or 0."""
        positions = self._positions(names, before, most + 1)
        found = list(self._store.published_results(positions[:most]))
        return found, positions[most] + 1 if len(positions) > most else 0

    def latest_of(self, names: Collection[str], before: int, most: int) -> Iterator[PublishedMatch]:
        """The matches of these bots below that position, latest first."""
        query = """
            SELECT bots, (
                SELECT time FROM publication_times WHERE position <= ?1 ORDER BY position DESC LIMIT 1
            ) FROM published JOIN matches USING (key) WHERE position = ?1
        """
        positions = self._positions(names, before, most)
        for position, result in zip(positions, self._store.published_results(positions), strict=True):
            bots, time = self._store.db.execute(query, (position,)).fetchone()
            seated = tuple(map(self._store.bot, bots.split()))
            yield PublishedMatch(position, result, seated, time and datetime.fromisoformat(time))

    def _positions(self, names: Collection[str] | None, before: int, most: int) -> list[int]:
        if names is not None and self._lineups.is_up_to_date:
            return self._lineups.latest_of(names, before or 1 << 62, most)
        wanted = (
            position
            for position, _, seating, _ in self._store.published(before)
            if names is None or any(bot.name in names for bot in seating)
        )
        return list(islice(wanted, most))

    def record(self, match_id: str) -> Record | None:
        """The record of a published match, or None."""
        try:
            record = self._store.find(match_id) if len(match_id) == 12 else None
        except InputError:
            return None
        query = "SELECT 1 FROM published WHERE key = ?"
        if record is None or not self._store.db.execute(query, (record.scheduled.key,)).fetchone():
            return None
        return record
