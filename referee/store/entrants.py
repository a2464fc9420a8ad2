"""Entrants, their tokens, and every version of their bots."""

import secrets
from hashlib import sha256
from typing import NamedTuple

from referee.inputs.errors import InputError
from referee.inputs.values import fold, quote
from referee.store.store import Store

REMOTE = "remote"
"""Stands for the hash of a bot that runs on its entrant's machine."""

_ACTIVE = "entrants.token_hash IS NOT NULL"


class Entrant(NamedTuple):
    id: int
    name: str


class Version(NamedTuple):
    bot: str
    number: int
    hash: str
    archive: str
    """Its zip, from the results folder. A remote bot has none."""


class Entrants:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._db = store.db

    def is_invited(self, name: str) -> bool:
        query = f"SELECT 1 FROM entrants WHERE handle = ? AND {_ACTIVE}"
        return self._db.execute(query, (fold(name),)).fetchone() is not None

    def invite(self, name: str) -> str:
        """A new secret, which takes the place of any earlier one. Only its hash is kept."""
        secret = secrets.token_hex(20)
        self._db.execute(
            "INSERT INTO entrants (handle, name, token_hash) VALUES (?, ?, ?) "
            "ON CONFLICT (handle) DO UPDATE SET token_hash = excluded.token_hash",
            (fold(name), name, _hashed(secret)),
        )
        return secret

    def revoke(self, name: str) -> None:
        if not self._db.execute(
            "UPDATE entrants SET token_hash = NULL WHERE handle = ?", (fold(name),)
        ).rowcount:
            raise InputError(f"nobody named {quote(name)} was invited")

    def entrant(self, token: str) -> Entrant | None:
        secret = token.strip().partition(".")[0]
        row = self._db.execute(
            "SELECT id, name FROM entrants WHERE token_hash = ?", (_hashed(secret),)
        ).fetchone()
        return Entrant(*row) if row else None

    def bots_of(self, entrant: Entrant) -> dict[str, str]:
        """From the name that the entrant calls a bot by to the one that it plays under."""
        return dict(self._db.execute("SELECT wanted, name FROM bots WHERE entrant = ?", (entrant.id,)))

    def name_for(self, entrant: Entrant, wanted: str, reserved: set[str]) -> str:
        """A name that is somebody else's gets the entrant's added, so nobody can replace another's bot."""
        if own := self.bots_of(entrant).get(wanted):
            return own
        taken = {fold(name) for name in reserved} | {
            fold(name) for (name,) in self._db.execute("SELECT name FROM bots")
        }
        choices = (
            wanted,
            f"{wanted} ({entrant.name})",
            *(f"{wanted} ({entrant.name} {n})" for n in range(2, len(taken) + 2)),
        )
        return next(name for name in choices if fold(name) not in taken)

    def next_number(self, bot: str) -> int:
        return int(self._db.execute("SELECT count(*) + 1 FROM versions WHERE bot = ?", (bot,)).fetchone()[0])

    def add(self, entrant: Entrant, wanted: str, version: Version) -> None:
        with self._store.transaction():
            self._db.execute("INSERT OR IGNORE INTO bots VALUES (?, ?, ?)", (version.bot, entrant.id, wanted))
            self._db.execute("INSERT INTO versions VALUES (?, ?, ?, ?, datetime('now'))", version)

    def playing(self) -> list[Version]:
        """The latest version of each bot whose entrant is not revoked, the newest last."""
        rows = self._db.execute(
            "SELECT bot, max(number), hash, archive FROM versions JOIN bots ON bots.name = bot "
            f"JOIN entrants ON entrants.id = entrant WHERE {_ACTIVE} GROUP BY bot ORDER BY versions.rowid"
        )
        return [Version(*row) for row in rows]


def _hashed(secret: str) -> str:
    # A secret of 160 random bits needs no salt and no slow hash.
    return sha256(secret.encode(errors="replace")).hexdigest()
