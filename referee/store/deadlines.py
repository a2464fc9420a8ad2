"""Until when each entrant of an arena may submit."""

from datetime import UTC, datetime, tzinfo
from typing import Literal, NamedTuple

from referee.inputs.times import read_time, write_time
from referee.store.arena_state import ArenaState
from referee.store.entrants import OF_TEAM, Entrant
from referee.store.store import Store


class Closure(NamedTuple):
    """Why submissions are closed, and since when."""

    reason: Literal["deadline", "organiser", "extension"]
    time: datetime | None
    """None if the organiser closed them with a release that did not note the time."""


class Deadlines:
    """The deadline and the extensions. Every read goes to the store, which other processes change."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._state = ArenaState(store)

    @property
    def deadline(self) -> datetime | None:
        """The file's deadline, unless the organiser has reopened the arena since it passed."""
        text = self._store.metadata("deadline")
        if text is None or text == self._store.metadata("lifted_deadline"):
            return None
        return read_time(text)

    @property
    def zone(self) -> tzinfo:
        """The time zone that times are shown in: the deadline's, or else this machine's."""
        text = self._store.metadata("deadline")
        return (read_time(text) if text else datetime.now().astimezone()).tzinfo or UTC

    def set_deadline(self, deadline: datetime | None) -> None:
        """If a deadline called the final and has been moved to the future, the arena opens again."""
        self._store.set_metadata("deadline", deadline and write_time(deadline))
        was_automatic = self._state.final_number == self._store.metadata("final_of_deadline")
        if self._state.final_number and was_automatic and deadline and deadline > datetime.now(UTC):
            self._state.reopen()

    def call_final(self) -> None:
        self._state.close(call_final=True)
        self._store.set_metadata("final_of_deadline", self._state.final_number)

    def reopen(self) -> None:
        """Accept everyone's submissions again, even if the deadline has passed."""
        if (deadline := self.deadline) and deadline <= datetime.now(UTC):
            self._store.set_metadata("lifted_deadline", write_time(deadline))
        self._state.reopen()

    def extensions(self) -> dict[int, datetime]:
        """The time that each entrant or its team has been given, by its id. A revoked entrant has none."""
        rows = self._store.db.execute(
            "SELECT id, until FROM extensions JOIN teammates USING (entrant) JOIN entrants ON id = mate "
            "WHERE token_hash IS NOT NULL"
        )
        return dict(sorted((entrant, read_time(until)) for entrant, until in rows))

    def extend(self, entrant: Entrant, until: datetime | None) -> None:
        self._store.db.execute(f"DELETE FROM extensions WHERE {OF_TEAM}", (entrant.id,))
        if until:
            self._store.db.execute("INSERT INTO extensions VALUES (?, ?)", (entrant.id, write_time(until)))

    def is_open(self, entrant: Entrant | None = None) -> bool:
        """Whether the entrant may submit now, or else everyone."""
        return self.closure(entrant) is None

    def closure(self, entrant: Entrant | None = None) -> Closure | None:
        """What closed submissions for the entrant, or for everyone. An extension outlasts `referee close`."""
        now, deadline, closed_at = datetime.now(UTC), self.deadline, self._state.closed_at
        if deadline and deadline <= (closed_at or now):
            closure = Closure("deadline", deadline)
        elif self._state.is_closed:
            closure = Closure("organiser", closed_at)
        else:
            return None
        until = self.extensions().get(entrant.id) if entrant else None
        if until and until > (closure.time or now):
            return None if now < until else Closure("extension", until)
        return closure

    def running_extension(self, entrant: Entrant | None) -> datetime | None:
        """The end of the entrant's extension, if that is when its submissions will close."""
        until = self.extensions().get(entrant.id) if entrant else None
        if until is None or until <= datetime.now(UTC):
            return None
        gives_no_more = self.is_open() and (self.deadline is None or until <= self.deadline)
        return None if gives_no_more else until

    def have_all_passed(self) -> bool:
        """Whether there is a deadline, and neither it nor any extension is still to come."""
        deadline = self.deadline
        return deadline is not None and max([deadline, *self.extensions().values()]) <= datetime.now(UTC)
