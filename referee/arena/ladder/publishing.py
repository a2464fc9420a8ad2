"""The publications of a running arena. `referee report` and `referee verify` read every match instead."""

import logging
from collections.abc import Callable
from typing import TypeVar

from referee.arena.ladder.cache import DamagedCacheError, LadderCache, open_ladder_cache
from referee.arena.ladder.match_log import MatchLog
from referee.arena.ladder.running_totals import RunningTotals
from referee.report.match_index import MatchIndex
from referee.report.outputs import write_outputs, write_reports
from referee.report.site.worst_moves import AnalysedMatches
from referee.store.store import Store
from referee.tournament.analysis_sample import analyse_sample
from referee.tournament.luck import measure_luck
from referee.tournament.publication import Publication, publish
from referee.tournament.results import Results

log = logging.getLogger(__name__)

T = TypeVar("T")


def publish_news(store: Store) -> Results:
    """Publish an arena's ladder, reading only what is new in it, or one of its finals."""
    if not store.follows_roster:
        measure_luck(store, jobs=1)  # the other cores are for the matches
        analyse_sample(store)
        return publish(store, write_outputs).results
    match_index = MatchIndex(0, 0)

    def catch_up(cache: LadderCache) -> Results:
        nonlocal match_index
        totals = RunningTotals(store, cache)
        MatchLog(store, cache).append()
        match_index = totals.match_index()
        return totals.results()

    def write(store: Store, publication: Publication) -> None:
        write_reports(store, publication, match_index, AnalysedMatches())

    return publish(store, write, compute=lambda store: _with_cache(store, catch_up)).results


def tidy_match_log(store: Store) -> None:
    """Take the matches that no longer count out of a ladder's `matches.jsonl`."""
    if store.follows_roster:
        with store.snapshot():
            _with_cache(store, lambda cache: MatchLog(store, cache).tidy())


def _with_cache(store: Store, task: Callable[[LadderCache], T]) -> T:
    try:
        with open_ladder_cache(store) as cache:
            return task(cache)
    except DamagedCacheError:
        log.warning("The ladder's running sums were damaged, so they are worked out again")
    with open_ladder_cache(store) as cache:
        return task(cache)
