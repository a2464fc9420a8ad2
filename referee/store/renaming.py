"""Renames bots in an arena's store or a final's, and keeps every match.

A match's key and the hash of its history cover its bots' names, so each of their matches is replayed and gets
new ones. The former key still finds the match.
"""

import json
from collections.abc import Iterable, Mapping
from dataclasses import replace

from referee.match.match import hash_history
from referee.match.scheduled import BotId
from referee.store.arena_state import ArenaState
from referee.store.finals import load_entries, save_entries
from referee.store.store import Store
from referee.store.tournament_state import ExcludedBot, TournamentState

_NAME_COLUMNS = {
    "bots": "name",
    "versions": "bot",
    "withdrawn": "bot",
    "chosen": "bot",
    "named_by_owner": "bot",
}


class Renaming:
    """New names by old name. No new name may be one that a bot has had."""

    def __init__(self, new_names: Mapping[str, str]) -> None:
        self._new_names = new_names

    def apply(self, store: Store) -> None:
        """Call it in a transaction, while nothing plays in that store."""
        self._rename_in_matches(store)
        self._rename_in_tables(store)
        if state := TournamentState.find(store):
            self._renamed_state(state).save(store)
        arena = ArenaState(store)
        arena.set_open_tables((self._bots(bots), deals) for bots, deals in arena.open_tables)
        if entries := load_entries(store):
            versions = (own.version._replace(bot=self._name(own.version.bot)) for own in entries)
            save_entries(
                store, [own._replace(version=new) for own, new in zip(entries, versions, strict=True)]
            )

    def _rename_in_matches(self, store: Store) -> None:
        db, renamed = store.db, {}
        for number, text in db.execute("SELECT id, json FROM shared WHERE json LIKE '[%'").fetchall():
            if (bot := BotId.from_json(json.loads(text))).name in self._new_names:
                renamed[str(number)] = self._bots([bot])[0]
        for key, history_hash, bots in db.execute("SELECT key, trace, bots FROM matches").fetchall():
            if not renamed.keys().isdisjoint(bots.split()):
                self._rename_in_match(store, key, history_hash)
        db.execute(
            "UPDATE schedule SET key = (SELECT key FROM former_keys WHERE former = schedule.key) "
            "WHERE key IN (SELECT former FROM former_keys)"
        )
        for number, bot in renamed.items():
            db.execute("UPDATE shared SET json = ? WHERE id = ?", (json.dumps(bot.to_json()), number))
        store.forget_shared_values()

    def _rename_in_match(self, store: Store, key: bytes, history_hash: int) -> None:
        record = store.find(key.hex())
        scheduled = replace(record.scheduled, bots=self._bots(record.scheduled.bots))
        old_hash, new_hash = (
            hash_history(own, record.history, bool(record.result.faults))
            for own in (record.scheduled, scheduled)
        )
        if history_hash != old_hash:  # that of a match which all its players lost is inverted
            new_hash = ~new_hash
        store.db.execute(
            "UPDATE matches SET key = ?, trace = ? WHERE key = ?", (scheduled.key, new_hash, key)
        )
        for table in "published", "former_keys":
            store.db.execute(f"UPDATE {table} SET key = ? WHERE key = ?", (scheduled.key, key))
        store.db.execute("INSERT INTO former_keys VALUES (?, ?)", (key, scheduled.key))

    def _rename_in_tables(self, store: Store) -> None:
        db = store.db
        for old, new in self._new_names.items():
            for table, column in _NAME_COLUMNS.items():
                db.execute(f"UPDATE {table} SET {column} = ? WHERE {column} = ?", (new, old))
            db.execute(
                "UPDATE published_names SET name = ? WHERE name = ?", (json.dumps(new), json.dumps(old))
            )
        for number, text in db.execute("SELECT number, json FROM uploads").fetchall():
            upload = json.loads(text)
            upload["bot"] = self._name(upload["bot"])
            db.execute("UPDATE uploads SET json = ? WHERE number = ?", (json.dumps(upload), number))
        for number, text in db.execute("SELECT id, json FROM runs").fetchall():
            merits = {self._name(bot): merit for bot, merit in json.loads(text).items()}
            db.execute("UPDATE runs SET json = ? WHERE id = ?", (json.dumps(merits), number))

    def _renamed_state(self, state: TournamentState) -> TournamentState:
        name, marking = self._name, state.marking
        if marking:
            marking = replace(marking, owners={name(bot): owner for bot, owner in marking.owners.items()})
        drawn_as = {name(bot.name): state.drawn_as.get(bot.name, bot.name) for bot in state.bots}
        return replace(
            state,
            bots=self._bots(state.bots),
            excluded=tuple(ExcludedBot(name(bot), cause) for bot, cause in state.excluded),
            seed=replace(state.seed, entered_while_secret=self._bots(state.seed.entered_while_secret)),
            schedule=replace(state.schedule, challengers=list(map(name, state.schedule.challengers))),
            placings={name(bot): points for bot, points in state.placings.items()},
            marking=marking,
            drawn_as={now: then for now, then in drawn_as.items() if now != then},
        )

    def _name(self, name: str) -> str:
        return self._new_names.get(name, name)

    def _bots(self, bots: Iterable[BotId]) -> tuple[BotId, ...]:
        return tuple(bot._replace(name=self._name(bot.name)) for bot in bots)
