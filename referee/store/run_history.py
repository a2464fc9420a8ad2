"""What a results folder remembers of its runs: the ratings after each, and the last report of the gates."""

import json
from datetime import datetime
from typing import NamedTuple

from referee.game.contract import Json
from referee.game.payoffs import RankBy
from referee.stats.estimate import Estimate
from referee.store.store import Store

_GATE_REPORT = "verdict"
_HISTORY_BEGINS_AFTER = "history_begins_after"


class GateReport(NamedTuple):
    """The outcome of the gates, which are the conditions that make a run exit with 1."""

    failures: list[str]
    earlier_ranks: dict[str, int] | None
    """Each bot's rank in the baseline, if there was one."""


class Merits(NamedTuple):
    """How good each bot is: its rating, or its mean payoff."""

    rank_by: RankBy
    by_bot: dict[str, Estimate]

    def to_json(self) -> Json:
        return {bot: [own.value, own.interval, own.bound, self.rank_by] for bot, own in self.by_bot.items()}

    @classmethod
    def from_json(cls, data: Json) -> "Merits":
        """Up to release 0.2.0, each bot had only a rating and its interval."""
        by_bot = {}
        rank_by: RankBy = "wins"
        for bot, (value, interval, *more) in data.items():
            bound, rank_by, *_ = more or (None, "wins")
            ends = (float(interval[0]), float(interval[1])) if interval else None
            by_bot[bot] = Estimate(float(value), ends, bound)
        return cls(rank_by, by_bot)


class PastRatings(NamedTuple):
    """The bots' merits at one time."""

    time: datetime
    merits: Merits


def load_gate_report(store: Store) -> GateReport:
    failures, earlier_ranks, *_ = store.metadata(_GATE_REPORT) or ([], None)
    if earlier_ranks is not None:
        earlier_ranks = {bot: int(rank) for bot, rank in earlier_ranks.items()}
    return GateReport([str(failure) for failure in failures], earlier_ranks)


def save_gate_report(store: Store, report: GateReport) -> None:
    store.set_metadata(_GATE_REPORT, [report.failures, report.earlier_ranks])


def load_rating_history(store: Store, most: int) -> list[PastRatings]:
    """The latest entries, oldest first."""
    query = "SELECT time, json FROM runs WHERE id > ? ORDER BY id DESC LIMIT ?"
    rows = store.db.execute(query, (store.metadata(_HISTORY_BEGINS_AFTER) or 0, most)).fetchall()
    return [
        PastRatings(datetime.fromisoformat(time), Merits.from_json(json.loads(text)))
        for time, text in reversed(rows)
    ]


def begin_new_rating_history(store: Store) -> None:
    """The earlier entries stay stored, but are no longer shown."""
    store.set_metadata(_HISTORY_BEGINS_AFTER, store.db.execute("SELECT max(id) FROM runs").fetchone()[0])


def shorten_rating_history(store: Store, most: int) -> None:
    store.db.execute(
        "DELETE FROM runs WHERE id NOT IN (SELECT id FROM runs ORDER BY id DESC LIMIT ?)", (most,)
    )


def add_to_rating_history(store: Store, entry: PastRatings) -> None:
    row = (entry.time.isoformat(timespec="seconds"), json.dumps(entry.merits.to_json()))
    store.db.execute("INSERT INTO runs (time, json) VALUES (?, ?)", row)
