"""What can still be checked in a `results.json` whose estimates an earlier release worked out otherwise."""

import logging

from referee.store.tournament_state import TournamentState
from referee.tournament.results import Results

log = logging.getLogger(__name__)

_LUCK = {"evaluator_version", "luck_adjusted_roles"}
_ESTIMATES = {
    *("interval_method", "ranked_by", "rating", "interval", "rating_bound", "separated_from_next", "roles"),
    *("payoff_interval", "adjusted_payoff", "adjusted_payoff_interval", "mean_ms", "luck_adjusted_roles"),
}


def comparable_results(
    published: Results, due: Results, state: TournamentState
) -> tuple[Results, Results, set[str]]:
    """Both results with their rows in the same order, and the names of the fields that may differ."""
    unchecked = set() if published.evaluator_version == due.evaluator_version else set(_LUCK)
    # Only the store can say that another release made the files, or a forger could.
    if not published.interval_method == state.interval_method != due.interval_method:
        return published, due, unchecked
    log.warning(
        "results.json is from another release, so its counts are checked but not its ratings and intervals. "
        "`referee report` writes this release's."
    )
    unchecked |= _ESTIMATES
    if not published.ranked_by == due.ranked_by == "score":
        unchecked.add("rank")
    if published.rank_by != due.rank_by:
        unchecked.add("points")
    return _by_name(published), _by_name(due), unchecked


def _by_name(results: Results) -> Results:
    return results.model_copy(update={"standings": sorted(results.standings, key=lambda row: row.bot)})
