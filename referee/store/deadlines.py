"""Until when each entrant of an arena may submit."""

from datetime import UTC, datetime, tzinfo

from referee.inputs.times import read_time, write_time
from referee.store.arena_state import ArenaState
from referee.store.entrants import Entrant
from referee.store.store import Store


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
        """The time that each has been given, by the entrant's id. A revoked entrant has none."""
        query = "SELECT id, until FROM extensions JOIN entrants ON id = entrant WHERE token_hash IS NOT NULL"
        return {entrant: read_time(until) for entrant, until in self._store.db.execute(query)}

    def extend(self, entrant: Entrant, until: datetime | None) -> None:
        self._store.db.execute("DELETE FROM extensions WHERE entrant = ?", (entrant.id,))
        if until:
            self._store.db.execute("INSERT INTO extensions VALUES (?, ?)", (entrant.id, write_time(until)))

    def is_open(self, entrant: Entrant | None = None) -> bool:
        """Whether the entrant may submit now, or else everyone. An extension outlasts `referee close`."""
        now, deadline = datetime.now(UTC), self.deadline
        if not self._state.is_closed and (deadline is None or now < deadline):
            return True
        return entrant is not None and now < self.extensions().get(entrant.id, now)

    def have_all_passed(self) -> bool:
        """Whether there is a deadline, and neither it nor any extension is still to come."""
        deadline = self.deadline
        return deadline is not None and max([deadline, *self.extensions().values()]) <= datetime.now(UTC)
