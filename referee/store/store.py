"""Every match ever played in a results folder, and the schedule that says which ones count."""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from itertools import groupby, starmap
from pathlib import Path
from typing import Any

from referee.inputs.errors import InputError
from referee.match.config import MatchConfig
from referee.match.record import Record, Result
from referee.match.scheduled import ID_BYTES, BotId
from referee.store.stored_match import StoredMatch, unpack, unpack_result

LADDER_ROSTER = "ladder_roster"
_RESULT = "key, deal, faults, trace, summary, bots, containment, terms"
_RECORD = f"{_RESULT}, seed, answers"

StoredRow = tuple[StoredMatch, MatchConfig]
"""A match with its settings: the arguments of `unpack`."""


class Store:
    """The matches and the schedule of one results folder.

    The other modules of this package store the rest.
    """

    def __init__(self, folder: Path, connection: sqlite3.Connection) -> None:
        self.folder = folder
        self.db = connection
        self._shared = cache(self._read_shared)
        self.bot = cache(lambda number: BotId.from_json(self._shared(int(number))))
        self.config = cache(lambda number: MatchConfig.from_json(self._shared(number)))
        self._ids: dict[object, int] = {}

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Commit all the changes made inside the block, or none of them."""
        self.db.execute("BEGIN IMMEDIATE")
        try:
            with self.db:
                yield
        except BaseException:
            self.forget_shared_values()  # the numbers that were given out in the block are void
            raise

    def forget_shared_values(self) -> None:
        """Read the table `shared` afresh."""
        self._ids.clear()
        self._shared.cache_clear()
        self.bot.cache_clear()
        self.config.cache_clear()

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        """Make the store read-only inside the block, with every read seeing the same moment."""
        self.db.execute("PRAGMA query_only = ON")
        self.db.execute("BEGIN")
        try:
            with self.db:
                yield
        finally:
            self.db.execute("PRAGMA query_only = OFF")

    def metadata(self, name: str) -> Any:
        row = self.db.execute("SELECT json FROM facts WHERE name = ?", (name,)).fetchone()
        return row and json.loads(row[0])

    def set_metadata(self, name: str, value: Any) -> None:
        self.db.execute("INSERT OR REPLACE INTO facts VALUES (?, ?)", (name, json.dumps(value)))

    @property
    def follows_roster(self) -> bool:
        """Whether this is a ladder whose schedule follows from its roster, as `lineups.py` explains."""
        return self.metadata(LADDER_ROSTER) is not None

    @property
    def _schedule(self) -> str:
        return "ladder_schedule" if self.follows_roster else "schedule"

    @property
    def _scheduled(self) -> str:
        return f"{self._schedule} JOIN matches USING (key)"

    def bot_number(self, bot: BotId) -> int:
        """The number that `bot` turns back into this version of a bot. A new one is stored."""
        return self._shared_id(bot, bot.to_json())

    def cut_schedule(self, length: int) -> None:
        self.db.execute("DELETE FROM schedule WHERE position > ?", (length,))

    def extend_schedule(self, keys: Iterable[bytes]) -> None:
        self.db.executemany("INSERT INTO schedule (key) VALUES (?)", ((key,) for key in keys))

    def schedule(self) -> Iterator[bytes]:
        return (key for (key,) in self.db.execute(f"SELECT key FROM {self._schedule} ORDER BY position"))

    def scheduled(self) -> int:
        if self.follows_roster:
            return int(self.db.execute("SELECT total(matches) FROM lineups WHERE counts").fetchone()[0])
        return int(self.db.execute("SELECT coalesce(max(position), 0) FROM schedule").fetchone()[0])

    def played(self, after: int = 0, *, faultless: bool = False) -> int:
        """How many matches of the schedule, past that position, have a result."""
        query = f"SELECT count(*) FROM {self._scheduled} WHERE position > ?"
        if faultless:
            query += " AND faults = 0"
        return int(self.db.execute(query, (after,)).fetchone()[0])

    def faults(self, key: bytes) -> int | None:
        """How many faults that match had; None if it was not played."""
        row = self.db.execute("SELECT faults FROM matches WHERE key = ?", (key,)).fetchone()
        return None if row is None else int(row[0])

    def add(self, stored: StoredMatch, config: MatchConfig) -> None:
        """Store a match, replacing any earlier result with the same key."""
        bots = " ".join([str(self.bot_number(bot)) for bot in stored.bots])
        containment = self._shared_id(tuple(stored.containment.items()), stored.containment)
        config_id = self._ids.get(config.digest) or self._shared_id(config.digest, config.to_json())
        row = (
            stored.key,
            stored.deal,
            stored.faults,
            stored.history_hash,
            stored.summary,
            bots,
            containment,
            config_id,
            stored.seed,
            stored.answers,
        )
        self.db.execute(
            f"INSERT OR REPLACE INTO matches ({_RECORD}) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", row
        )

    def results(self, after: int = 0) -> Iterator[Result]:
        """The results of the current schedule in order, skipping its first `after` positions."""
        query = f"SELECT {_RESULT} FROM {self._scheduled} WHERE position > ? ORDER BY position"
        return (self.result_of(*row) for row in self._rows(query, after))

    def deals(self) -> Iterator[list[Result]]:
        """The results of the current schedule, a whole deal at a time."""
        query = f"SELECT {_RESULT} FROM {self._scheduled} ORDER BY deal, position"
        results = (self.result_of(*row) for row in self._rows(query))
        return (list(own) for _, own in groupby(results, lambda result: result.deal))

    def result(self, key: bytes) -> Result:
        return self.result_of(*next(self._rows(f"SELECT {_RESULT} FROM matches WHERE key = ?", key)))

    def stored_matches(self) -> Iterator[StoredRow]:
        """The matches of the current schedule in order, not yet replayed, so that a helper can do that."""
        return self._rows(f"SELECT {_RECORD} FROM {self._scheduled} ORDER BY position")

    def records(self) -> Iterator[Record]:
        """The records of the current schedule, each verified as it is read."""
        return starmap(unpack, self.stored_matches())

    def find(self, match_id: str) -> Record:
        return unpack(*self.find_stored(match_id))

    def find_stored(self, match_id: str) -> StoredRow:
        """Find a match by its id, by the id that it had before a renaming, or by a unique prefix."""
        digits = match_id.lower()
        if digits and len(digits) <= 32 and set(digits) <= set("0123456789abcdef"):
            bounds = [bytes.fromhex(digits.ljust(32, filler)) for filler in "0f"]
            renamed = "SELECT key FROM former_keys WHERE former BETWEEN ?1 AND ?2"
            query = f"SELECT {_RECORD} FROM matches WHERE key BETWEEN ?1 AND ?2 OR key IN ({renamed}) LIMIT 2"
            found = list(self._rows(query, *bounds))
            if len(found) == 1:
                return found[0]
            if found:
                raise InputError(f"{self.folder}: several ids begin with {match_id}; give more digits")
        raise InputError(f"{self.folder}: no match has the id {match_id}; matches.jsonl lists the ids")

    def published(
        self, before: int | None = None
    ) -> Iterator[tuple[int, bytes, tuple[BotId, ...], MatchConfig]]:
        """An arena's public matches with their positions: oldest first or, if `before` is given, newest first
        from below that position.
        """
        query = "SELECT position, key, bots, terms FROM published JOIN matches USING (key) WHERE position < ?"
        order = " ORDER BY position" if before is None else " ORDER BY position DESC"
        for position, key, bots, config in self.db.execute(query + order, (before or 1 << 62,)):
            yield position, key, tuple(map(self.bot, bots.split())), self.config(config)

    def published_results(self, positions: Iterable[int]) -> Iterator[Result]:
        query = f"SELECT {_RESULT} FROM published JOIN matches USING (key) WHERE position = ?"
        return (self.result_of(*row) for position in positions for row in self._rows(query, position))

    def published_result(self, match_id: str) -> Result | None:
        """The result of the published match with exactly that id."""
        if len(match_id) != 2 * ID_BYTES or not set(match_id) <= set("0123456789abcdef"):
            return None
        bounds = [bytes.fromhex(match_id.ljust(32, filler)) for filler in "0f"]
        query = f"SELECT {_RESULT} FROM published JOIN matches USING (key) WHERE key BETWEEN ? AND ?"
        return next((self.result_of(*row) for row in self._rows(query, *bounds)), None)

    def result_of(self, stored: StoredMatch, config: MatchConfig) -> Result:
        """A match that was stored before its game had payoffs is replayed, to find them."""
        result = unpack_result(stored, config)
        if config.rules.payoffs and not result.payoffs:
            return self.find(stored.key.hex()).result
        return result

    def _rows(self, query: str, *values: object) -> Iterator[StoredRow]:
        for key, deal, faults, history_hash, summary, bots, containment, config, *rest in self.db.execute(
            query, values
        ):
            seated = tuple(map(self.bot, bots.split()))
            yield (
                StoredMatch(
                    key, deal, faults, history_hash, summary, seated, self._shared(containment), *rest
                ),
                self.config(config),
            )

    def _shared_id(self, cache_key: object, value: object) -> int:
        if cache_key not in self._ids:
            text = json.dumps(value)
            query = "SELECT id FROM shared WHERE json = ?"
            if not self.db.execute(query, (text,)).fetchone():  # a snapshot may only read
                self.db.execute("INSERT OR IGNORE INTO shared (json) VALUES (?)", (text,))
            (self._ids[cache_key],) = self.db.execute(query, (text,)).fetchone()
        return self._ids[cache_key]

    def _read_shared(self, number: int) -> Any:
        return json.loads(self.db.execute("SELECT json FROM shared WHERE id = ?", (number,)).fetchone()[0])
