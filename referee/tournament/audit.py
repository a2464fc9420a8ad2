"""Checks a store: every match by the rules, and the schedule by the seed and the format."""

from referee.match import dice
from referee.match.replay import MismatchError
from referee.tournament.contest import Contest
from referee.tournament.formats import FORMATS
from referee.tournament.store import Store


def audit_store(store: Store) -> int:
    """Returns the number of matches. Raises `MismatchError` at the first thing that does not hold."""
    contest, verified = Contest.load(store), 0
    for record in store.records():
        if record.fixture.seed != dice.deal_seed(contest.seed.value, record.fixture.deal):
            raise MismatchError(
                f"match {record.result.id}: its dice are not deal {record.fixture.deal} of the seed"
            )
        verified += 1
    if contest.plan.format in FORMATS:
        _check_schedule(store, contest)
    return verified


def _check_schedule(store: Store, contest: Contest) -> None:
    layout, stored, position = contest.format(), store.schedule(), 0
    for stage in layout.stages(store):
        whole = True
        for fixture in (fixture for table in stage for fixture in contest.dealer.fixtures(table)):
            position, key = position + 1, next(stored, None)
            if key is None and not contest.complete:
                return
            if key != fixture.key:
                raise MismatchError(f"place {position} of the schedule is not what the format gives")
            whole = whole and store.faults(key) is not None
        if not whole:
            if contest.complete:
                raise MismatchError("a match of the schedule is missing")
            return
    if next(stored, None) is not None or (contest.complete and layout.placings != contest.placings):
        raise MismatchError("the schedule or its placings are not what the format gives")
