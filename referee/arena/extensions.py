"""Giving one entrant more time, for `referee extend` and the organiser's page."""

from datetime import UTC, datetime, timedelta

from referee.inputs.errors import InputError
from referee.inputs.times import read_time, show_time
from referee.store.deadlines import Deadlines
from referee.store.entrants import Entrant, Entrants
from referee.store.store import Store
from referee.translations.message import Message


def extend_until(store: Store, entrant: Entrant, typed: str) -> datetime:
    """A time with no zone is in the deadline's."""
    deadlines = Deadlines(store)
    until = read_time(typed, deadlines.zone)
    if until <= (earliest := _earliest_end(deadlines)):
        time, earliest_time = show_time(until), show_time(earliest, deadlines.zone)
        raise InputError(Message("finals.no_more_time", time=time, earliest=earliest_time))
    _grant(store, entrant, until)
    return until


def extend_by(store: Store, entrant: Entrant, hours: float) -> datetime:
    """The hours count from the deadline, or from now if that has passed."""
    deadlines = Deadlines(store)
    until = (_earliest_end(deadlines).astimezone(UTC) + timedelta(hours=hours)).astimezone(deadlines.zone)
    _grant(store, entrant, until)
    return until


def _earliest_end(deadlines: Deadlines) -> datetime:
    now = datetime.now(UTC).replace(microsecond=0)
    return max(deadlines.deadline or now, now) if deadlines.is_open() else now


def _grant(store: Store, entrant: Entrant, until: datetime) -> None:
    if not Entrants(store).is_invited(entrant.name):
        raise InputError(Message("entrants.revoked", name=entrant.name))
    Deadlines(store).extend(entrant, until)
