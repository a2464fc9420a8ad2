"""`analysis.db`, where a results folder keeps its analyses. All that it holds can be worked out again."""

import json
import os
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from referee.inputs.errors import MachineError
from referee.match.record import Result

CACHE = "analysis.db"

_TABLE = """
    CREATE TABLE IF NOT EXISTS analyses_1 (
        match TEXT, history INTEGER, part TEXT, evaluator INTEGER, json TEXT NOT NULL,
        PRIMARY KEY (match, history, part, evaluator)
    )
"""


class AnalysisCache:
    """Analyses, by match and by the version of the evaluator. A match that was played again has none."""

    def __init__(self, connection: sqlite3.Connection, evaluator_version: int) -> None:
        self._db = connection
        self._version = evaluator_version

    def get(self, result: Result, part: str) -> list[Any] | None:
        query = "SELECT json FROM analyses_1 WHERE (match, history, part, evaluator) = (?, ?, ?, ?)"
        row = self._db.execute(query, self._key(result, part)).fetchone()
        return None if row is None else list(json.loads(row[0]))

    def put(self, result: Result, part: str, items: Sequence[object]) -> None:
        row = (*self._key(result, part), json.dumps(items, separators=(",", ":")))
        with self._db:
            self._db.execute("INSERT OR REPLACE INTO analyses_1 VALUES (?, ?, ?, ?, ?)", row)

    def matches_with(self, part: str) -> list[str]:
        """The ids of the matches that have this part, the one that was put last first."""
        query = "SELECT match FROM analyses_1 WHERE (part, evaluator) = (?, ?) ORDER BY rowid DESC"
        return [match_id for (match_id,) in self._db.execute(query, (part, self._version))]

    def _key(self, result: Result, part: str) -> tuple[str, int, str, int]:
        return result.id, result.history_hash, part, self._version


@contextmanager
def open_cache(folder: Path, evaluator_version: int, *, check: bool = True) -> Iterator[AnalysisCache]:
    """With `check`, a damaged cache is started afresh. In a read-only folder, what is added is not kept."""
    path = folder / CACHE
    with closing(_temporary_copy(path) if _cannot_write(path) else _connect(path, check)) as connection:
        try:
            yield AnalysisCache(connection, evaluator_version)
        except sqlite3.OperationalError as error:
            raise MachineError(f"{path}: {error}") from None


def _cannot_write(path: Path) -> bool:
    return not all(os.access(part, os.W_OK) for part in (path, path.parent) if part.exists())


def _connect(path: Path, check: bool) -> sqlite3.Connection:
    if check and not _is_sound(path):
        path.unlink(missing_ok=True)
    connection = sqlite3.connect(path, timeout=30, check_same_thread=False)
    connection.execute("PRAGMA synchronous = OFF")
    connection.execute(_TABLE)
    return connection


def _temporary_copy(path: Path) -> sqlite3.Connection:
    connection = sqlite3.connect("", check_same_thread=False)
    if _is_sound(path):
        with closing(_reader(path)) as source:
            source.backup(connection)
    connection.execute(_TABLE)
    return connection


def _is_sound(path: Path) -> bool:
    try:
        with closing(_reader(path)) as connection:
            return bool(connection.execute("PRAGMA quick_check").fetchone() == ("ok",))
    except sqlite3.DatabaseError:
        return False


def _reader(path: Path) -> sqlite3.Connection:
    return sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", timeout=30, uri=True)
