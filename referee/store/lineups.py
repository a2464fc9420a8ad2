"""An index of an arena's published matches, so that no routine task has to read them all.

A lineup is a set of versions of bots under one config. A ladder's schedule is not written out: it is the
published matches of the lineups that count, which are those whose bots are all in the roster.
"""

import heapq
import json
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from itertools import groupby, islice
from typing import NamedTuple

from referee.match.config import MatchConfig
from referee.match.scheduled import BotId
from referee.store.store import LADDER_ROSTER, Store

_TABLES = ("lineups", "lineup_bots", "published_lineups", "published_names", "meetings")


class Lineup(NamedTuple):
    """The bots that met at one or more tables."""

    id: int
    bots: tuple[int, ...]
    """The numbers that the store knows them by. `Store.bot` gives each one's name and hash."""
    matches: int
    last_position: int


class Lineups:
    """The index of one store. Positions are those of the table `published`. Change it in a transaction."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._db = store.db

    @property
    def last_position(self) -> int:
        return int(self._db.execute("SELECT coalesce(max(position), 0) FROM published_lineups").fetchone()[0])

    @property
    def is_up_to_date(self) -> bool:
        """False for a folder of an earlier release, until its arena starts."""
        query = "SELECT 1 FROM published WHERE position > ?"
        return not self._db.execute(query, (self.last_position,)).fetchone()

    def clear(self) -> None:
        for table in _TABLES:
            self._db.execute(f"DELETE FROM {table}")

    def update(self) -> None:
        """Index the matches that were published since the last call."""
        query = "SELECT position, bots, terms FROM published JOIN matches USING (key) WHERE position > ?"
        rows = self._db.execute(f"{query} ORDER BY position", (self.last_position,))
        roster = self._roster()
        for (bots, config), matches in groupby(rows, lambda row: (set(map(int, row[1].split())), row[2])):
            digest = self._store.config(config).digest.hex()
            counts = roster is not None and digest == roster[0] and bots <= roster[1]
            self._add(digest, sorted(bots), counts, [position for position, _, _ in matches])

    def follow_roster(self, bots: Collection[BotId], config: MatchConfig) -> None:
        """Make the lineups of these bots under this config count, and no others."""
        self.update()
        digest, present = config.digest.hex(), set(map(self._store.bot_number, bots))
        if (earlier := self._roster()) is None:
            self._store.cut_schedule(0)
        if earlier and earlier[0] == digest:
            before = earlier[1]
        else:
            before = set()
            self._db.execute("UPDATE lineups SET counts = 0 WHERE counts")
            self._db.execute("DELETE FROM meetings")
        query = """
            SELECT id, bots, matches, counts FROM lineup_bots CROSS JOIN lineups ON id = lineup
            WHERE bot = ? AND config = ?
        """
        changes = Counter[tuple[int, int]]()
        for bot in present ^ before:
            for lineup, text, matches, counted in self._db.execute(query, (bot, digest)).fetchall():
                own = list(map(int, text.split()))
                if (counts := present.issuperset(own)) != counted:
                    self._db.execute("UPDATE lineups SET counts = ? WHERE id = ?", (counts, lineup))
                    change = matches if counts else -matches
                    changes.update({(one, other): change for one in own for other in own})
        self._add_meetings(changes)
        self._db.execute("DELETE FROM meetings WHERE matches = 0")
        self._store.set_metadata(LADDER_ROSTER, [digest, sorted(present)])

    def meetings(self) -> Counter[tuple[BotId, BotId]]:
        """How many matches that count each two bots have shared. With itself, a bot has all its matches."""
        rows, bot = self._db.execute("SELECT bot, other, matches FROM meetings"), self._store.bot
        return Counter({(bot(one), bot(other)): matches for one, other, matches in rows})

    def counting(self) -> list[Lineup]:
        query = "SELECT id, bots, matches, last_position FROM lineups WHERE counts ORDER BY id"
        return [
            Lineup(lineup, tuple(map(int, bots.split())), matches, last_position)
            for lineup, bots, matches, last_position in self._db.execute(query)
        ]

    def positions(self, lineup: Lineup, after: int) -> list[int]:
        """The positions of the lineup's matches after that one, in order."""
        query = "SELECT position FROM published_lineups WHERE lineup = ? AND position > ? ORDER BY position"
        return [position for (position,) in self._db.execute(query, (lineup.id, after))]

    def latest(self, most: int) -> list[int]:
        """The positions of the latest matches that count, latest first."""
        recent = heapq.nlargest(most, self.counting(), key=lambda lineup: lineup.last_position)
        query = "SELECT position FROM published_lineups WHERE lineup = ? ORDER BY position DESC"
        return self._latest(query, [(lineup.id,) for lineup in recent], most)

    def latest_of(self, names: Collection[str], before: int, most: int) -> list[int]:
        """The positions below `before` of the latest matches of any version of these bots, latest first."""
        query = "SELECT position FROM published_names WHERE name = ? AND position < ? ORDER BY position DESC"
        return self._latest(query, [(json.dumps(name), before) for name in names], most)

    def _latest(self, query: str, values: Iterable[tuple[object, ...]], most: int) -> list[int]:
        cursors = [self._db.execute(query, own) for own in values]
        merged: Iterator[tuple[int]] = heapq.merge(*cursors, reverse=True)
        positions = [position for (position,), _ in islice(groupby(merged), most)]
        for cursor in cursors:
            cursor.close()
        return positions

    def _roster(self) -> tuple[str, set[int]] | None:
        """The digest of the ladder's config, and the numbers of its bots."""
        stored = self._store.metadata(LADDER_ROSTER)
        return None if stored is None else (stored[0], set(stored[1]))

    def _add_meetings(self, changes: dict[tuple[int, int], int]) -> None:
        self._db.executemany(
            "INSERT INTO meetings VALUES (?, ?, ?) "
            "ON CONFLICT (bot, other) DO UPDATE SET matches = matches + excluded.matches",
            ((*pair, matches) for pair, matches in changes.items()),
        )

    def _add(self, digest: str, bots: list[int], counts: bool, positions: list[int]) -> None:
        key = digest, " ".join(map(str, bots))
        self._db.execute(
            "INSERT OR IGNORE INTO lineups (config, bots, counts) VALUES (?, ?, ?)", (*key, counts)
        )
        (lineup,) = self._db.execute("SELECT id FROM lineups WHERE config = ? AND bots = ?", key).fetchone()
        self._db.execute(
            "UPDATE lineups SET matches = matches + ?, last_position = ? WHERE id = ?",
            (len(positions), positions[-1], lineup),
        )
        self._db.executemany("INSERT OR IGNORE INTO lineup_bots VALUES (?, ?)", ((b, lineup) for b in bots))
        self._db.executemany("INSERT INTO published_lineups VALUES (?, ?)", ((p, lineup) for p in positions))
        if counts:
            self._add_meetings(
                dict.fromkeys(((one, other) for one in bots for other in bots), len(positions))
            )
        names = {json.dumps(self._store.bot(bot).name) for bot in bots}
        self._db.executemany(
            "INSERT INTO published_names VALUES (?, ?)", ((name, p) for name in names for p in positions)
        )
