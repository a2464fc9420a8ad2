"""`arena.db`: every match ever played in a results folder, and the schedule that says which ones count."""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from referee.inputs.errors import InputError, MachineError
from referee.match.fixture import Terms
from referee.match.record import Record, Result
from referee.tournament.packing import Packed, pack, unpack, unpack_result

DATABASE = "arena.db"

# Each script takes the store one version further. A released one is never edited.
_MIGRATIONS = (
    """
    CREATE TABLE facts (name TEXT PRIMARY KEY, json TEXT NOT NULL);
    CREATE TABLE terms (id INTEGER PRIMARY KEY, json TEXT NOT NULL UNIQUE);
    CREATE TABLE matches (
        key BLOB NOT NULL UNIQUE,
        faults INTEGER NOT NULL,
        seed BLOB NOT NULL,
        result BLOB NOT NULL,
        history BLOB NOT NULL,
        terms INTEGER NOT NULL REFERENCES terms
    );
    CREATE TABLE schedule (position INTEGER PRIMARY KEY, key BLOB NOT NULL);
    """,
)
_APPLICATION_ID = int.from_bytes(b"EPRV")
_SCHEDULED = "schedule JOIN matches USING (key)"


class Store:
    def __init__(self, folder: Path, connection: sqlite3.Connection) -> None:
        self.folder = folder
        self._db = connection
        self._terms: dict[int, Terms] = {}
        self._terms_ids: dict[bytes, int] = {}

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All of the changes inside, or none."""
        self._db.execute("BEGIN IMMEDIATE")
        with self._db:
            yield

    def fact(self, name: str) -> Any:
        row = self._db.execute("SELECT json FROM facts WHERE name = ?", (name,)).fetchone()
        return row and json.loads(row[0])

    def set_fact(self, name: str, value: Any) -> None:
        self._db.execute("INSERT OR REPLACE INTO facts VALUES (?, ?)", (name, json.dumps(value)))

    def clear_schedule(self) -> None:
        self._db.execute("DELETE FROM schedule")

    def extend_schedule(self, keys: Iterable[bytes]) -> None:
        self._db.executemany("INSERT INTO schedule (key) VALUES (?)", ((key,) for key in keys))

    def scheduled(self) -> int:
        return int(self._db.execute("SELECT count(*) FROM schedule").fetchone()[0])

    def played(self) -> int:
        return int(self._db.execute(f"SELECT count(*) FROM {_SCHEDULED}").fetchone()[0])

    def has(self, key: bytes) -> bool:
        return self._db.execute("SELECT 1 FROM matches WHERE key = ?", (key,)).fetchone() is not None

    def add(self, packed: Packed, terms: Terms) -> None:
        """The first result under a key stands."""
        self._db.execute(
            "INSERT OR IGNORE INTO matches VALUES (?, ?, ?, ?, ?, ?)", (*packed, self._terms_id(terms))
        )

    def add_record(self, record: Record) -> None:
        self.add(pack(record), record.fixture.terms)

    def results(self) -> Iterator[Result]:
        """Those of the current schedule, in its order."""
        for key, result, terms in self._db.execute(
            f"SELECT key, result, terms FROM {_SCHEDULED} ORDER BY position"
        ):
            yield unpack_result(key, self._terms_of(terms).rules.name, result)

    def records(self) -> Iterator[Record]:
        return self._records(f"SELECT matches.* FROM {_SCHEDULED} ORDER BY position")

    def find(self, match_id: str) -> Record:
        """By id, or by enough of its start to tell it from the others."""
        digits = match_id.lower()
        if digits and len(digits) <= 32 and set(digits) <= set("0123456789abcdef"):
            bounds = [bytes.fromhex(digits.ljust(32, filler)) for filler in "0f"]
            found = list(self._records("SELECT * FROM matches WHERE key BETWEEN ? AND ? LIMIT 2", *bounds))
            if len(found) == 1:
                return found[0]
            if found:
                raise InputError(f"{self.folder}: several ids begin with {match_id}; give more digits")
        raise InputError(f"{self.folder}: no match has the id {match_id}; matches.jsonl lists the ids")

    def _records(self, query: str, *values: object) -> Iterator[Record]:
        for *packed, terms in self._db.execute(query, values):
            yield unpack(Packed(*packed), self._terms_of(terms))

    def _terms_id(self, terms: Terms) -> int:
        if terms.digest not in self._terms_ids:
            text = json.dumps(terms.to_json())
            self._db.execute("INSERT OR IGNORE INTO terms (json) VALUES (?)", (text,))
            self._terms_ids[terms.digest] = self._db.execute(
                "SELECT id FROM terms WHERE json = ?", (text,)
            ).fetchone()[0]
        return self._terms_ids[terms.digest]

    def _terms_of(self, terms_id: int) -> Terms:
        if terms_id not in self._terms:
            (text,) = self._db.execute("SELECT json FROM terms WHERE id = ?", (terms_id,)).fetchone()
            self._terms[terms_id] = Terms.from_json(json.loads(text))
        return self._terms[terms_id]


@contextmanager
def open_store(folder: Path, *, run: bool = False) -> Iterator[Store]:
    """To `run`, the folder is made if need be and held against any other run. Otherwise it must exist."""
    path = folder / DATABASE
    with ExitStack() as stack:
        if run:
            _claim(folder, stack)
        elif not path.is_file():
            raise InputError(f"{folder}: is not a results folder, since it has no {DATABASE}")
        try:
            connection = stack.enter_context(closing(sqlite3.connect(path, isolation_level=None, timeout=30)))
            _migrate(connection, path)
            yield Store(folder, connection)
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorname in ("SQLITE_NOTADB", "SQLITE_CORRUPT"):
                raise InputError(f"{path}: is damaged, or is not an arena's store: {error}") from None
            raise MachineError(
                f"{path}: {error}. What was stored is safe: mend the cause and run again"
            ) from None


def _claim(folder: Path, stack: ExitStack) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        stack.enter_context(FileLock(folder / ".lock", blocking=False))
    except Timeout:
        raise InputError(
            f"{folder}: another run is using this folder; wait for it, or give another --out"
        ) from None
    except (FileExistsError, NotADirectoryError, PermissionError) as error:
        raise InputError(f"{folder}: cannot be used as a results folder: {error.strerror}") from None


def _migrate(connection: sqlite3.Connection, path: Path) -> None:
    (version,) = connection.execute("PRAGMA user_version").fetchone()
    (application,) = connection.execute("PRAGMA application_id").fetchone()
    if application != _APPLICATION_ID and connection.execute("SELECT 1 FROM sqlite_master").fetchone():
        raise InputError(f"{path}: is some other program's database; give another --out")
    if version > len(_MIGRATIONS):
        raise InputError(
            f"{path}: was written by a newer referee (store version {version}; this one knows "
            f"{len(_MIGRATIONS)}); upgrade to open it"
        )
    if version == 0:
        connection.execute("PRAGMA journal_mode = WAL")
    # With WAL this survives a killed process. A power cut may lose the last matches, which are played again.
    connection.execute("PRAGMA synchronous = NORMAL")
    for number, script in enumerate(_MIGRATIONS[version:], version + 1):
        connection.executescript(
            f"BEGIN; {script} PRAGMA application_id = {_APPLICATION_ID}; "
            f"PRAGMA user_version = {number}; COMMIT;"
        )
