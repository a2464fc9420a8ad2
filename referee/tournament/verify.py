"""Checks a store: every match by the rules, and the schedule by the seed and the format."""

from dataclasses import replace

from referee.match.replay import MismatchError
from referee.store.store import Store
from referee.store.tournament_state import INTERVAL_METHOD, TournamentState
from referee.tournament.formats import FORMATS, all_stages, format_of


def verify_store(store: Store) -> int:
    """Verify the store, and return its number of matches. Raises `MismatchError` at the first mismatch."""
    state, verified = TournamentState.load(store), 0
    for record in store.records():
        if record.scheduled.seed != state.seed.of_match(record.scheduled.deal, record.scheduled.bots):
            raise MismatchError(
                f"match {record.result.id}: its dice are not deal {record.scheduled.deal} of the seed"
            )
        verified += 1
    if state.schedule.format in FORMATS:
        _check_schedule(store, state)
    return verified


def _check_schedule(store: Store, state: TournamentState) -> None:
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
        if not all_played:
            if state.complete:
                raise MismatchError("a match of the schedule is missing")
            return
    if next(stored, None) is not None or (state.complete and tournament_format.placings != state.placings):
        raise MismatchError("the schedule or its placings are not what the format gives")
