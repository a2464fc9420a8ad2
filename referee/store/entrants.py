"""Entrants, their tokens, and every version of their bots."""

import json
import secrets
from collections import defaultdict
from collections.abc import Collection, Mapping
from datetime import UTC, datetime
from hashlib import sha256
from typing import NamedTuple

from referee.inputs.errors import InputError
from referee.inputs.values import fold, quote, suggest
from referee.match.scheduled import BotId
from referee.store.arena_state import ArenaState
from referee.store.store import Store
from referee.store.tournament_state import TournamentState
from referee.translations.message import Message

REMOTE = "remote"
"""The value used in place of a content hash for a bot that runs on its entrant's machine."""

_ACTIVE = "entrants.token_hash IS NOT NULL"
_OWNED_VERSIONS = (
    "versions JOIN bots ON bots.name = bot JOIN teammates USING (entrant) JOIN entrants ON entrants.id = mate"
)
OF_TEAM = "entrant IN (SELECT mate FROM teammates WHERE entrant = ?)"
"""An SQL condition: the row is of that entrant, or of a member of its team."""
_TIME_FORMAT = "%Y-%m-%d %H:%M:%S"  # in UTC, as SQLite writes it
_MOST_SUGGESTIONS = 12


class Entrant(NamedTuple):
    """Someone who has been invited to an arena. No two have the same name."""

    id: int
    name: str


class ListedEntrant(NamedTuple):
    """An entrant with its row of the class list."""

    entrant: Entrant
    columns: dict[str, str]
    """The cells by heading, in the list's order. It is empty for someone who was invited by name."""
    is_revoked: bool


class Version(NamedTuple):
    """One submitted version of a bot."""

    bot: str
    number: int
    hash: str
    archive: str
    """The path of its zip, relative to the results folder. It is empty for a remote bot."""
    submitted_at: datetime

    @property
    def identity(self) -> BotId:
        return BotId(self.bot, self.hash)


class Entry(NamedTuple):
    """A version of a bot, with an entrant that it stands for. A team's bot has one for each member."""

    entrant: Entrant
    version: Version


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
        secret = new_secret()
        self.admit(name, token_hash(secret))
        return secret

    def admit(self, name: str, hashed: str | None) -> None:
        """Add the entrant if it is new, and make this the hash of its token."""
        self._db.execute(
            "INSERT INTO entrants (handle, name, token_hash) VALUES (?, ?, ?) "
            "ON CONFLICT (handle) DO UPDATE SET token_hash = excluded.token_hash",
            (fold(name), name, hashed),
        )

    def set_columns(self, name: str, columns: Mapping[str, str]) -> None:
        self._db.execute(
            "INSERT OR REPLACE INTO class_list VALUES (?, ?)", (self.named(name).id, json.dumps(columns))
        )

    def revoke(self, name: str) -> None:
        self._db.execute("UPDATE entrants SET token_hash = NULL WHERE id = ?", (self.named(name).id,))

    def listed(self) -> list[ListedEntrant]:
        """Everyone who was ever invited, in that order."""
        rows = self._db.execute(
            "SELECT id, name, coalesce(json, '{}'), token_hash IS NULL "
            "FROM entrants LEFT JOIN class_list ON entrant = id ORDER BY id"
        )
        return [ListedEntrant(Entrant(*own), json.loads(text), bool(gone)) for *own, text, gone in rows]

    def named(self, typed: str) -> Entrant:
        """The entrant with that name, or the only one with that cell in the class list, such as an email."""
        if row := self._db.execute(
            "SELECT id, name FROM entrants WHERE handle = ?", (fold(typed),)
        ).fetchone():
            return Entrant(*row)
        listed, wanted = self.listed(), fold(typed)
        found = [own.entrant for own in listed if wanted and wanted in map(fold, own.columns.values())]
        if len(found) == 1:
            return found[0]
        names = [own.entrant.name for own in listed]
        near = (
            [entrant.name for entrant in found] or [name for name in names if wanted in fold(name)] or names
        )
        raise _not_found(Message("entrants.not_invited", name=quote(typed)), typed, near)

    def entrant(self, token: str) -> Entrant | None:
        return self.holder_of(token_hash(token))

    def holder_of(self, hashed: str) -> Entrant | None:
        row = self._db.execute("SELECT id, name FROM entrants WHERE token_hash = ?", (hashed,)).fetchone()
        return Entrant(*row) if row else None

    def bots_of(self, entrant: Entrant) -> dict[str, str]:
        """The entrant's bots: a map from the name that each was uploaded under to its public name."""
        return {wanted: name for name, wanted in self.upload_names(entrant).items()}

    def upload_names(self, entrant: Entrant) -> dict[str, str]:
        """Each public name that the entrant's bots have had, the latest last, with its upload name."""
        query = f"SELECT name, wanted FROM bots JOIN versions ON bot = name WHERE {OF_TEAM} GROUP BY name"
        return dict(self._db.execute(f"{query} ORDER BY max(versions.rowid)", (entrant.id,)))

    def team_of(self, entrant: Entrant) -> list[Entrant]:
        """The entrant and the other members of its team, in the order of their invitations."""
        query = "SELECT id, name FROM teammates JOIN entrants ON id = mate WHERE entrant = ? ORDER BY id"
        return [Entrant(*row) for row in self._db.execute(query, (entrant.id,))]

    def submitted_bots(self, entrant: Entrant) -> list[str]:
        """The upload names of those of the entrant's uploaded bots that are not withdrawn."""
        playing = {
            version.bot for own, version in self.playing() if own == entrant and version.hash != REMOTE
        }
        return [wanted for wanted, name in self.bots_of(entrant).items() if name in playing]

    def bot_names(self) -> set[str]:
        """Every public name that an entrant's bot has had."""
        return {name for (name,) in self._db.execute("SELECT name FROM bots")}

    def named_by_owner(self) -> set[str]:
        """The public names that were typed, and not taken from the name of a file."""
        return {name for (name,) in self._db.execute("SELECT bot FROM named_by_owner")}

    def note_named_by_owner(self, bot: str) -> None:
        self._db.execute("INSERT OR IGNORE INTO named_by_owner VALUES (?)", (bot,))

    def next_number(self, entrant: Entrant, wanted: str) -> int:
        query = f"SELECT max(number) FROM versions JOIN bots ON name = bot WHERE {OF_TEAM} AND wanted = ?"
        return int(self._db.execute(query, (entrant.id, wanted)).fetchone()[0] or 0) + 1

    def add(self, entrant: Entrant, wanted: str, version: Version) -> None:
        """Call it in a transaction. A new version enters a withdrawn bot again.

        If the version has a new public name, the bot no longer plays under its former one.
        """
        former = self.bots_of(entrant).get(wanted)
        if former not in (None, version.bot):
            self._db.execute("INSERT OR IGNORE INTO withdrawn VALUES (?)", (former,))
            self._db.execute("UPDATE chosen SET bot = ? WHERE bot = ?", (version.bot, former))
        time = version.submitted_at.astimezone(UTC).strftime(_TIME_FORMAT)
        self._db.execute("INSERT OR IGNORE INTO bots VALUES (?, ?, ?)", (version.bot, entrant.id, wanted))
        self._db.execute("INSERT INTO versions VALUES (?, ?, ?, ?, ?)", (*version[:4], time))
        self._db.execute("DELETE FROM withdrawn WHERE bot = ?", (version.bot,))

    def restore(self, entrant: Entrant, bot: str, number: int) -> Version:
        """Enter an earlier version's files again, as the newest version. Call it in a transaction."""
        earlier = {(own.bot, own.number): own for _, own in self.versions(entrant) if own.archive}
        if (bot, number) not in earlier:
            raise InputError(Message("versions.unknown", number=number, bot=quote(bot)))
        wanted = self.upload_names(entrant)[bot]
        version = earlier[bot, number]._replace(
            bot=self.bots_of(entrant)[wanted],
            number=self.next_number(entrant, wanted),
            submitted_at=datetime.now(UTC),
        )
        self.add(entrant, wanted, version)
        return version

    def versions(self, entrant: Entrant | None = None) -> list[Entry]:
        """Every version that one entrant has submitted, or that anyone has, the oldest first."""
        return self._entries("? IN (mate, 0)", entrant.id if entrant else 0)

    def playing(self) -> list[Entry]:
        """Each bot's latest version, the newest last. Withdrawn bots and revoked entrants are left out."""
        return self._entries(
            f"{_ACTIVE} AND bot NOT IN withdrawn "
            "AND versions.rowid IN (SELECT max(rowid) FROM versions GROUP BY bot)"
        )

    def finalists(self, most: int) -> list[Entry]:
        """The bots that a final would have now: an entrant's chosen one, then its latest, up to `most`."""
        return self._counting(self.playing(), most)

    def counted_on_ladder(self) -> list[Entry]:
        """The bots whose results on the ladder count. A final's call stops the ladder, with its versions."""
        arena, ladder = ArenaState(self._store), TournamentState.find(self._store)
        if not (arena.final_number and ladder):
            return self.finalists(arena.bots_in_final)
        on_ladder = set(ladder.bots)
        entries = (own for own in self._entries(_ACTIVE) if own.version.identity in on_ladder)
        latest = {(own.entrant, own.version.bot): own for own in entries}
        in_order = sorted(latest.values(), key=lambda own: own.version.submitted_at)
        return self._counting(in_order, arena.bots_in_final)

    def _counting(self, entries: list[Entry], most: int) -> list[Entry]:
        chosen = {bot for (bot,) in self._db.execute("SELECT bot FROM chosen")}
        playing = [entry for entry in entries if entry.version.hash != REMOTE]
        by_entrant: defaultdict[int, list[Entry]] = defaultdict(list)
        for entry in sorted(playing, key=lambda entry: entry.version.bot in chosen):
            by_entrant[entry.entrant.id].append(entry)
        return [entry for entry in playing if entry in by_entrant[entry.entrant.id][-most:]]

    def chosen(self, entrant: Entrant) -> str | None:
        row = self._db.execute(f"SELECT bot FROM chosen WHERE {OF_TEAM}", (entrant.id,)).fetchone()
        return row and str(row[0])

    def choose(self, entrant: Entrant, bot: str | None) -> None:
        """Set the bot that plays the final for an entrant. With None, that is its latest again."""
        self._db.execute(f"DELETE FROM chosen WHERE {OF_TEAM}", (entrant.id,))
        if bot is not None:
            row = (entrant.id, self._playing_bot(bot, entrant).version.bot)
            self._db.execute("INSERT INTO chosen VALUES (?, ?)", row)

    def withdraw(self, bot: str, owner: Entrant | None = None) -> Entry:
        """Take a bot out until it is submitted again. With an `owner`, it must be one of that entrant's."""
        entry = self._playing_bot(bot, owner)
        self._db.execute("INSERT OR IGNORE INTO withdrawn VALUES (?)", (entry.version.bot,))
        self._db.execute("DELETE FROM chosen WHERE bot = ?", (entry.version.bot,))
        return entry

    def _playing_bot(self, typed: str, owner: Entrant | None) -> Entry:
        """An owner may also use the bot's upload name."""
        playing = {entry.version.bot: entry for entry in self.playing() if owner in (None, entry.entrant)}
        names = {name: name for name in playing} | (self.bots_of(owner) if owner else {})
        name = (
            typed
            if typed in playing
            else next((own for key, own in names.items() if fold(key) == fold(typed)), "")
        )
        if name not in playing:
            if owner:
                raise _not_found(Message("uploads.not_your_bot", name=quote(typed)), typed, playing)
            raise _not_found(Message("entrants.no_such_bot", name=quote(typed)), typed, playing)
        return playing[name]

    def _entries(self, conditions: str, *values: object) -> list[Entry]:
        columns = "entrants.id, entrants.name, bot, number, hash, archive, time"
        query = f"SELECT {columns} FROM {_OWNED_VERSIONS} WHERE {conditions}"
        rows = self._db.execute(f"{query} ORDER BY versions.rowid, mate", values)
        return [
            Entry(
                Entrant(entrant, name),
                Version(bot, number, content, archive, datetime.fromisoformat(f"{time}Z")),
            )
            for entrant, name, bot, number, content, archive, time in rows
        ]


def _not_found(problem: Message, typed: str, choices: Collection[str]) -> InputError:
    if 0 < len(choices) <= _MOST_SUGGESTIONS:
        return InputError(Message("general.with_advice", problem=problem, advice=suggest(typed, choices)))
    return InputError(problem)


def new_secret() -> str:
    return secrets.token_hex(20)


def token_hash(token: str) -> str:
    """The hash of a token's secret. A secret of 160 random bits needs no salt and no slow hash."""
    return sha256(token.strip().partition(".")[0].encode(errors="replace")).hexdigest()
