"""`ladder.db`, where a ladder keeps its running sums. All that it holds can be worked out again."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import orjson

from referee.inputs.errors import MachineError
from referee.store.lineups import Lineups
from referee.store.store import Store

LADDER_CACHE = "ladder.db"

_TABLES = """
    CREATE TABLE IF NOT EXISTS kept (name TEXT PRIMARY KEY, json BLOB NOT NULL);
    CREATE TABLE IF NOT EXISTS progress (
        task TEXT, lineup INTEGER, position INTEGER NOT NULL, PRIMARY KEY (task, lineup)
    ) WITHOUT ROWID;
"""
_LAST_MATCH = "last match"


class DamagedCacheError(MachineError):
    """The error raised when `ladder.db` could not be read. It has been deleted, so a new try will work."""


class _UnreadableValueError(sqlite3.DatabaseError):
    """Damage to the cache that SQLite's own check does not see."""


class LadderCache:
    """JSON values by name, and how far each task has got with each lineup."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._db = connection

    def get(self, name: str) -> Any:
        row = self._db.execute("SELECT json FROM kept WHERE name = ?", (name,)).fetchone()
        try:
            return row and orjson.loads(row[0])
        except orjson.JSONDecodeError as error:
            raise _UnreadableValueError(error) from None

    def put(self, name: str, value: object) -> None:
        self._db.execute("INSERT OR REPLACE INTO kept VALUES (?, ?)", (name, orjson.dumps(value)))

    def progress(self, task: str, lineup: int) -> int:
        """The position of the last of the lineup's matches that the task has dealt with, or 0."""
        query = "SELECT position FROM progress WHERE task = ? AND lineup = ?"
        row = self._db.execute(query, (task, lineup)).fetchone()
        return int(row[0]) if row else 0

    def set_progress(self, task: str, lineup: int, position: int) -> None:
        self._db.execute("INSERT OR REPLACE INTO progress VALUES (?, ?, ?)", (task, lineup, position))

    def forget_progress(self, task: str) -> None:
        self._db.execute("DELETE FROM progress WHERE task = ?", (task,))

    def clear(self) -> None:
        self._db.execute("DELETE FROM kept WHERE name != ?", (_LAST_MATCH,))
        self._db.execute("DELETE FROM progress")


@contextmanager
def open_ladder_cache(store: Store) -> Iterator[LadderCache]:
    """Open the cache for one transaction. Call this inside a snapshot of the store.

    The cache is emptied if the store lacks the last match that it saw, as after a power cut or the restoring
    of a backup.
    """
    path = store.folder / LADDER_CACHE
    try:
        with closing(sqlite3.connect(path, isolation_level=None, timeout=60)) as connection:
            connection.executescript(_TABLES)
            connection.execute("BEGIN IMMEDIATE")
            with connection:
                cache = LadderCache(connection)
                if (last := cache.get(_LAST_MATCH)) and last != _fingerprint(store, last[0]):
                    cache.clear()
                cache.put(_LAST_MATCH, _fingerprint(store, Lineups(store).last_position))
                yield cache
    except sqlite3.OperationalError as error:
        raise MachineError(f"{path}: {error}") from None
    except sqlite3.DatabaseError as error:
        if not isinstance(error, _UnreadableValueError) and _is_sound(path):
            raise  # it is the store that is damaged
        _delete(path)
        raise DamagedCacheError(f"{path}: was damaged, and is deleted ({error}); try again") from None


def _fingerprint(store: Store, position: int) -> list[object]:
    query = "SELECT hex(key), hex(summary) FROM published JOIN matches USING (key) WHERE position = ?"
    return [position, *(store.db.execute(query, (position,)).fetchone() or ())]


def _is_sound(path: Path) -> bool:
    try:
        with closing(sqlite3.connect(path)) as connection:
            return bool(connection.execute("PRAGMA quick_check").fetchone() == ("ok",))
    except sqlite3.DatabaseError:
        return False


def _delete(path: Path) -> None:
    for name in (LADDER_CACHE, f"{LADDER_CACHE}-journal"):
        path.with_name(name).unlink(missing_ok=True)
