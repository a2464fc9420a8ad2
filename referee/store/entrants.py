"""Entrants, their tokens, and every version of their bots."""

import secrets
from hashlib import sha256
from typing import NamedTuple

from referee.inputs.errors import InputError
from referee.inputs.values import fold, quote
from referee.store.store import Store

REMOTE = "remote"
"""The value used in place of a content hash for a bot that runs on its entrant's machine."""

_ACTIVE = "entrants.token_hash IS NOT NULL"


class Entrant(NamedTuple):
    """A person or team that has been invited to an arena."""

    id: int
    name: str


class Version(NamedTuple):
    """One submitted version of a bot."""

    bot: str
    number: int
    hash: str
    archive: str
    """The path of its zip, relative to the results folder. It is empty for a remote bot."""


class Entrants:
    """The stored entrants of an arena, with their bots and the versions of those bots."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._db = store.db

    def is_invited(self, name: str) -> bool:
        query = f"SELECT 1 FROM entrants WHERE handle = ? AND {_ACTIVE}"
        return self._db.execute(query, (fold(name),)).fetchone() is not None

    def invite(self, name: str) -> str:
        """Give the entrant a new secret, which replaces any earlier one. Only its hash is stored."""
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
        """The entrant's bots: a map from the name that the entrant chose to the name used in play."""
        return dict(self._db.execute("SELECT wanted, name FROM bots WHERE entrant = ?", (entrant.id,)))

    def name_for(self, entrant: Entrant, wanted: str, reserved: set[str]) -> str:
        """The name that a bot plays under.

        If the wanted name is taken, the entrant's name is added to it, so that nobody can replace another
        entrant's bot.
        """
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
