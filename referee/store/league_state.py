"""What the results folder of a league stores besides its matches, and how it is kept small."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from referee.match.scheduled import BotId
from referee.store.run_history import Merits, load_rating_history
from referee.store.store import Store

MOST_COMMITS = 200
_RECENT_COMMITS = 50
_COMMITS, _LINKS, _IS_PROPOSAL = "league_commits", "league_links", "league_is_proposal"


class CommitRatings(NamedTuple):
    """The bots' merits after a finished run."""

    time: datetime
    commit: str | None
    """None outside a git repository, and for a run of release 0.1.0."""
    merits: Merits


class LeagueLink(NamedTuple):
    """Another league of the same repository, and the address of its site from this league's."""

    name: str
    address: str


class PlayedMatch(NamedTuple):
    """What decides whether a stored match still counts."""

    key: bytes
    config_digest: bytes
    deal: int
    seed: bytes
    bots: tuple[BotId, ...]
    faults: int


def load_commit_history(store: Store) -> list[CommitRatings]:
    """Oldest first. It is empty in a folder that is not a league's."""
    return [
        CommitRatings(datetime.fromisoformat(time), commit and str(commit), Merits.from_json(ratings))
        for time, commit, ratings, *_ in store.metadata(_COMMITS) or ()
    ]


def save_commit_history(store: Store, history: list[CommitRatings]) -> None:
    rows = [[entry.time.isoformat(), entry.commit, entry.merits.to_json()] for entry in thinned(history)]
    store.set_metadata(_COMMITS, rows)


def adopt_rating_history(store: Store) -> None:
    """Begin the history by commit with the ratings that `referee run` stored, if it has not begun."""
    if store.metadata(_COMMITS) is None:
        runs = load_rating_history(store, most=1 << 30)
        save_commit_history(store, [CommitRatings(run.time, None, run.merits) for run in runs])


def thinned(history: list[CommitRatings]) -> list[CommitRatings]:
    """At most `MOST_COMMITS` entries: the first, the latest, and the others spread evenly in time."""
    kept = list(history)
    while len(kept) > MOST_COMMITS:
        older = range(1, len(kept) - _RECENT_COMMITS)
        del kept[min(older, key=lambda index: kept[index + 1].time - kept[index - 1].time)]
    return kept


def load_league_links(store: Store) -> list[LeagueLink]:
    return [LeagueLink(str(name), str(address)) for name, address, *_ in store.metadata(_LINKS) or ()]


def save_league_links(store: Store, links: list[LeagueLink]) -> None:
    store.set_metadata(_LINKS, links)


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
