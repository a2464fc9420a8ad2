"""Checks a store's schedule by the seed and the format, in step with the replays of its matches."""

from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from referee.inputs.errors import MachineError
from referee.match.record import Result
from referee.match.replay import MismatchError
from referee.store.store import Store
from referee.store.tournament_state import INTERVAL_METHOD, TournamentState
from referee.tournament.formats import FORMATS, all_stages, format_of
from referee.tournament.results import Results
from referee.tournament.tabulate import tabulate


def verified_results(store: Store, replays: Iterator[object]) -> Results:
    """Check the schedule and work out the results, while helpers work on `replays`, one for each match.

    The three go on side by side, so that no core waits. Raises `MismatchError`.
    """
    checks = replays, _check_schedule(store, TournamentState.load(store))

    def go_on(matches: int | None = None) -> None:
        for check in checks:
            deque(islice(check, matches), maxlen=0)

    def deals() -> Iterator[list[Result]]:
        for results in store.deals():
            go_on(len(results))
            yield results

    try:
        results = tabulate(store, deals())
    except (MachineError, MismatchError):
        raise
    except Exception:
        go_on()  # a wrong match or schedule is the cause of any other failure
        raise
    go_on()
    return results


def _check_schedule(store: Store, state: TournamentState) -> Iterator[None]:
    """It yields after each place of the schedule."""
    if state.schedule.format not in FORMATS:
        return
    if state.schedule.interval_width and state.interval_method != INTERVAL_METHOD:
        # Other intervals decided when to stop, so the number of deals is taken as it is.
        last_deal = max((result.deal for result in store.results()), default=0)
        most_deals = max(last_deal, state.schedule.deals) if state.complete else state.schedule.max_deals
        state = replace(state, schedule=replace(state.schedule, interval_width=0, max_deals=most_deals))
    tournament_format, stored, position = format_of(state), store.schedule(), 0
    for stage in all_stages(state, tournament_format, store):
        all_played = True
        for scheduled in (
            scheduled for table in stage for scheduled in tournament_format.scheduler.matches(table)
        ):
            position, key = position + 1, next(stored, None)
            if key is None and not state.complete:
                return
            if key != scheduled.key:
                raise MismatchError(f"place {position} of the schedule is not what the format gives")
            all_played = all_played and store.faults(key) is not None
            yield
        if not all_played:
            if state.complete:
                raise MismatchError("a match of the schedule is missing")
            return
    if next(stored, None) is not None or (state.complete and tournament_format.placings != state.placings):
        raise MismatchError("the schedule or its placings are not what the format gives")
