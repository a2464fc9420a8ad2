"""Opening `arena.db`: its tables, their migrations, and the lock that a run holds."""

import shutil
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from referee.inputs.errors import InputError, MachineError
from referee.store.file_systems import is_on_network, is_read_only

DATABASE = "arena.db"

# Each script takes the store one version further. A released one is never edited.
_MIGRATIONS = (
    """
    CREATE TABLE facts (name TEXT PRIMARY KEY, json TEXT NOT NULL);
    -- What many matches have in common: terms, containments and bots.
    CREATE TABLE shared (id INTEGER PRIMARY KEY, json TEXT NOT NULL UNIQUE);
    CREATE TABLE matches (
        key BLOB NOT NULL UNIQUE,
        deal INTEGER NOT NULL,
        faults INTEGER NOT NULL,
        trace INTEGER NOT NULL,
        summary BLOB NOT NULL,
        bots TEXT NOT NULL,
        containment INTEGER NOT NULL REFERENCES shared,
        terms INTEGER NOT NULL REFERENCES shared,
        seed BLOB NOT NULL,
        answers BLOB NOT NULL
    );
    CREATE TABLE schedule (position INTEGER PRIMARY KEY, key BLOB NOT NULL);
    CREATE TABLE runs (id INTEGER PRIMARY KEY, time TEXT NOT NULL, json TEXT NOT NULL);

    -- An arena's. A revoked entrant has no token.
    CREATE TABLE entrants (
        id INTEGER PRIMARY KEY, handle TEXT NOT NULL UNIQUE, name TEXT NOT NULL, token_hash TEXT UNIQUE
    );
    CREATE TABLE bots (
        name TEXT PRIMARY KEY, entrant INTEGER NOT NULL REFERENCES entrants, wanted TEXT NOT NULL
    );
    CREATE TABLE versions (
        bot TEXT NOT NULL REFERENCES bots,
        number INTEGER NOT NULL,
        hash TEXT NOT NULL,
        archive TEXT NOT NULL,
        time TEXT NOT NULL,
        UNIQUE (bot, number)
    );
    CREATE TABLE published (position INTEGER PRIMARY KEY, key BLOB NOT NULL UNIQUE);
    """,
    """
    -- An entrant's row of the class list, and the time that it may submit until.
    CREATE TABLE class_list (entrant INTEGER PRIMARY KEY REFERENCES entrants, json TEXT NOT NULL);
    CREATE TABLE extensions (entrant INTEGER PRIMARY KEY REFERENCES entrants, until TEXT NOT NULL);
    -- The bots that no longer play, and those that were chosen for the final.
    CREATE TABLE withdrawn (bot TEXT PRIMARY KEY REFERENCES bots);
    CREATE TABLE chosen (entrant INTEGER PRIMARY KEY REFERENCES entrants, bot TEXT NOT NULL REFERENCES bots);
    CREATE TABLE uploads (
        number INTEGER PRIMARY KEY,
        id TEXT NOT NULL,
        entrant INTEGER NOT NULL REFERENCES entrants,
        time TEXT NOT NULL,
        outcome TEXT NOT NULL,
        json TEXT NOT NULL,
        UNIQUE (entrant, id)
    );
    -- Signed-in browsers. A session lasts only as long as the token that began it.
    CREATE TABLE sessions (hash TEXT PRIMARY KEY, token_hash TEXT NOT NULL, time TEXT NOT NULL);
    """,
    """
    -- An index of the table `published`. `lineups.py` explains it, and fills it.
    CREATE TABLE lineups (
        id INTEGER PRIMARY KEY,
        config TEXT NOT NULL,
        bots TEXT NOT NULL,
        counts INTEGER NOT NULL,
        matches INTEGER NOT NULL DEFAULT 0,
        last_position INTEGER NOT NULL DEFAULT 0,
        UNIQUE (config, bots)
    );
    CREATE INDEX counting_lineups ON lineups (id) WHERE counts;
    CREATE TABLE lineup_bots (bot INTEGER, lineup INTEGER, PRIMARY KEY (bot, lineup)) WITHOUT ROWID;
    CREATE TABLE published_lineups (position INTEGER PRIMARY KEY, lineup INTEGER NOT NULL);
    CREATE INDEX positions_by_lineup ON published_lineups (lineup);
    CREATE TABLE published_names (name TEXT, position INTEGER, PRIMARY KEY (name, position)) WITHOUT ROWID;
    CREATE TABLE meetings (
        bot INTEGER, other INTEGER, matches INTEGER NOT NULL, PRIMARY KEY (bot, other)
    ) WITHOUT ROWID;
    CREATE VIEW ladder_schedule AS
        SELECT position, key FROM published_lineups CROSS JOIN lineups ON id = lineup
        CROSS JOIN published USING (position) WHERE counts;
    """,
    """
    CREATE TABLE team_members (entrant INTEGER PRIMARY KEY REFERENCES entrants, team TEXT NOT NULL);
    CREATE INDEX members_by_team ON team_members (team);
    -- Each entrant is paired with itself, and with each other member of its team.
    CREATE VIEW teammates (entrant, mate) AS
        SELECT id, id FROM entrants UNION ALL
        SELECT one.entrant, other.entrant FROM team_members AS one JOIN team_members AS other USING (team)
        WHERE one.entrant != other.entrant;
    -- The bots whose public name was typed by their owner, and not taken from a file's name.
    CREATE TABLE named_by_owner (bot TEXT PRIMARY KEY REFERENCES bots);
    -- The key that a match had before one of its bots was renamed.
    CREATE TABLE former_keys (former BLOB PRIMARY KEY, key BLOB NOT NULL);
    CREATE INDEX former_keys_by_key ON former_keys (key);
    -- When the matches from that position of the table `published` onwards were published.
    CREATE TABLE publication_times (position INTEGER PRIMARY KEY, time TEXT NOT NULL);
    -- What has been paid for in a match that is not finished, so that a resumed run does not pay again.
    CREATE TABLE journal (
        key BLOB NOT NULL, entry TEXT NOT NULL, json TEXT NOT NULL, PRIMARY KEY (key, entry)
    );
    """,
)
_APPLICATION_ID = int.from_bytes(b"EPRV")


@contextmanager
def connect(folder: Path, *, create: bool, claim: bool) -> Iterator[sqlite3.Connection]:
    """Open the folder's database and migrate it. With `claim`, lock the folder against any other run."""
    path = folder / DATABASE
    if not create and not path.is_file():
        raise InputError(f"{folder}: is not a results folder, since it has no {DATABASE}")
    with ExitStack() as stack:
        try:
            folder.mkdir(parents=True, exist_ok=True)
            if claim:
                stack.enter_context(FileLock(folder / ".lock", blocking=False))
        except Timeout:
            raise InputError(
                f"{folder}: another run is using this folder; wait for it, or give another --out"
            ) from None
        except (FileExistsError, NotADirectoryError, PermissionError) as error:
            raise InputError(f"{folder}: cannot be used as a results folder: {error.strerror}") from None
        try:
            # A caller with a running event loop hands the connection to a thread, and waits for that.
            source = _readable_copy(path, stack) if not (create or claim) and is_read_only(path) else path
            connection = stack.enter_context(
                closing(sqlite3.connect(source, isolation_level=None, timeout=30, check_same_thread=False))
            )
            _migrate(connection, path, may_change_journal=claim)
            if source != path:
                connection.set_authorizer(_refuse_writes)
            yield connection
        except sqlite3.DatabaseError as error:
            name = getattr(error, "sqlite_errorname", "")
            # SQLITE_ERROR is what a missing table or column gives.
            if name in ("SQLITE_NOTADB", "SQLITE_CORRUPT", "SQLITE_ERROR"):
                raise InputError(f"{path}: is damaged, or is not an arena's store: {error}") from None
            if name == "SQLITE_AUTH":
                raise InputError(f"{folder}: is read-only") from None
            hint = " (is the disk full?)" if name.startswith("SQLITE_IOERR") else ""
            raise MachineError(
                f"{path}: {error}{hint}. What was stored is safe: fix the cause and run again"
            ) from None


def _readable_copy(path: Path, stack: ExitStack) -> Path:
    """A temporary copy of a database that cannot be opened where it is, with any log that it has."""
    folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
    for name in (DATABASE, f"{DATABASE}-wal", f"{DATABASE}-journal"):
        with suppress(FileNotFoundError):
            shutil.copyfile(path.with_name(name), folder / name)
    return folder / DATABASE


def _refuse_writes(action: int, *_: str | None) -> int:
    """A change to a temporary copy would be lost, so it is an error."""
    is_write = action in (sqlite3.SQLITE_INSERT, sqlite3.SQLITE_UPDATE, sqlite3.SQLITE_DELETE)
    return sqlite3.SQLITE_DENY if is_write else sqlite3.SQLITE_OK


def _migrate(connection: sqlite3.Connection, path: Path, may_change_journal: bool) -> None:
    (version,) = connection.execute("PRAGMA user_version").fetchone()
    (application,) = connection.execute("PRAGMA application_id").fetchone()
    if application != _APPLICATION_ID and connection.execute("SELECT 1 FROM sqlite_master").fetchone():
        raise InputError(f"{path}: is some other program's database; give another --out")
    if version > len(_MIGRATIONS):
        raise InputError(
            f"{path}: was written by a newer referee (store version {version}; this one knows "
            f"{len(_MIGRATIONS)}); upgrade to open it"
        )
    if version == 0 or may_change_journal:
        connection.execute(f"PRAGMA journal_mode = {'DELETE' if is_on_network(path.parent) else 'WAL'}")
    # With WAL this survives a killed process. A power cut may lose the last matches, which are played again.
    connection.execute("PRAGMA synchronous = NORMAL")
    for number, script in enumerate(_MIGRATIONS[version:], version + 1):
        try:
            connection.executescript(
                f"BEGIN IMMEDIATE; {script} PRAGMA application_id = {_APPLICATION_ID}; "
                f"PRAGMA user_version = {number}; COMMIT;"
            )
        except sqlite3.OperationalError:
            connection.rollback()
            if connection.execute("PRAGMA user_version").fetchone()[0] < number:
                raise  # if not, another process has just run the same script
