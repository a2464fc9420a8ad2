"""What a league stores for its site: its ratings by commit, and its links to other leagues."""

from datetime import datetime
from typing import NamedTuple

from referee.store.run_history import Merits, load_rating_history
from referee.store.store import Store

MOST_COMMITS = 200
_RECENT_COMMITS = 50
_COMMITS, _LINKS = "league_commits", "league_links"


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
