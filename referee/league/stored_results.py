"""A league's store: which matches it holds, whose they are, and how it is kept small."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from referee.match.scheduled import BotId
from referee.store.store import Store

_IS_PROPOSAL = "league_is_proposal"


class PlayedMatch(NamedTuple):
    """What decides whether a stored match still counts."""

    key: bytes
    config_digest: bytes
    deal: int
    seed: bytes
    bots: tuple[BotId, ...]
    faults: int


def holds_a_proposal(store: Store) -> bool:
    return bool(store.metadata(_IS_PROPOSAL))


def note_whether_proposal(store: Store, is_proposal: bool) -> None:
    store.set_metadata(_IS_PROPOSAL, is_proposal)


def played_matches(store: Store) -> Iterator[PlayedMatch]:
    """Every stored match, whether or not it is in the schedule."""
    query = "SELECT key, terms, deal, seed, bots, faults FROM matches"
    for key, config, deal, seed, bots, faults in store.db.execute(query):
        yield PlayedMatch(
            key, store.config(config).digest, deal, seed, tuple(map(store.bot, bots.split())), faults
        )


def delete_matches(store: Store, keys: Iterable[bytes]) -> None:
    store.db.executemany("DELETE FROM matches WHERE key = ?", ((key,) for key in keys))


def write_compact_copy(store: Store, path: Path) -> None:
    """Write the store as one file, without free pages or the bots and settings that no match has."""
    store.db.execute("VACUUM INTO ?", (str(path),))
    with closing(sqlite3.connect(path, isolation_level=None)) as copy:
        used: set[int] = set()
        for bots, containment, config in copy.execute(
            "SELECT DISTINCT bots, containment, terms FROM matches"
        ):
            used.update(map(int, bots.split()), (containment, config))
        unused = [row for row in copy.execute("SELECT id FROM shared") if row[0] not in used]
        copy.executemany("DELETE FROM shared WHERE id = ?", unused)
        copy.execute("VACUUM")
