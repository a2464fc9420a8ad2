"""Publishing a tournament: working out its results, having them written, and noting that in the store."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta

from referee.store.run_history import (
    GateReport,
    Merits,
    PastRatings,
    add_to_rating_history,
    load_gate_report,
    load_rating_history,
    save_gate_report,
)
from referee.store.store import Store
from referee.store.tournament_state import LADDER, TournamentState
from referee.tournament.gates import Gates
from referee.tournament.results import Results
from referee.tournament.tabulate import tabulate

_MOST_HISTORY = 30
_LADDER_HISTORY_GAP = timedelta(hours=1)


@dataclass(frozen=True)
class Publication:
    """What the outputs of a results folder are made from, apart from the matches themselves."""

    state: TournamentState
    results: Results
    gate_report: GateReport
    rating_history: list[PastRatings]


def publish(
    store: Store,
    write: Callable[[Store, Publication], object],
    gates: Gates | None = None,
    *,
    compute: Callable[[Store], Results] = tabulate,
) -> Publication:
    """Compute the results and have `write` output them.

    `write` may only read the store. Without `gates`, the last gate report is kept.
    """
    _note_that_deals_are_public(store)
    with store.snapshot():  # an arena plays on meanwhile
        state, results = TournamentState.load(store), compute(store)
        history = load_rating_history(store, _MOST_HISTORY)
        new_entry = _new_history_entry(state, results, history[-1] if history else None)
        if new_entry:
            history = [*history, new_entry][-_MOST_HISTORY:]
        gate_report = gates.check(results) if gates else load_gate_report(store)
        publication = Publication(state, results, gate_report, history)
        write(store, publication)
    if new_entry:
        add_to_rating_history(store, new_entry)
    if gates:
        save_gate_report(store, gate_report)
    return publication


def merits_of(results: Results) -> Merits:
    return Merits(results.rank_by, {row.bot: results.merit(row) for row in results.standings})


def _note_that_deals_are_public(store: Store) -> None:
    """Record that the deals are public, since a replay shows its dice even while the seed is secret.

    A ladder is exempt, because it never plays a deal twice.
    """
    state = TournamentState.load(store)
    if not state.seed.published and state.schedule.format != LADDER and store.played():
        replace(state, seed=replace(state.seed, published=True)).save(store)


def _new_history_entry(
    state: TournamentState, results: Results, last: PastRatings | None
) -> PastRatings | None:
    """A finished run adds an entry if the ratings have changed. A ladder adds at most one an hour."""
    is_ladder = state.schedule.format == LADDER
    if not (results.complete or (is_ladder and results.matches)):
        return None
    entry = PastRatings(datetime.now(UTC).replace(microsecond=0), merits_of(results))
    if last and (last.merits == entry.merits or (is_ladder and entry.time - last.time < _LADDER_HISTORY_GAP)):
        return None
    return entry
