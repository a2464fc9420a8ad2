"""The match loop for a match with a language model, of which many share one process and a few cores."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from dataclasses import asdict
from hashlib import sha256

from referee.game.contract import Json
from referee.match.annotation import read_annotation
from referee.match.faults import FaultReason, Violation
from referee.match.scheduled import ScheduledMatch
from referee.models.journal import Journal
from referee.protocol.replies import Answer
from referee.runtime.live_updates import LiveUpdate
from referee.runtime.match_runner import MatchRunner
from referee.runtime.seats.model_seat import ModelSeat
from referee.runtime.seats.seat import Seat


class CoreQueue:
    """Has the models' opponents take turns on the cores, so that each thinks at its usual speed."""

    def __init__(self, tables: int) -> None:
        self._free_tables = asyncio.Semaphore(tables)
        self._locks: defaultdict[object, asyncio.Lock] = defaultdict(asyncio.Lock)

    @asynccontextmanager
    async def turn_of(self, seat: Seat) -> AsyncIterator[None]:
        cores = seat.core_limit.cores if seat.core_limit and seat.connection else ()
        async with self._locks[cores] if cores else asyncio.Lock(), self._free_tables:
            yield


class ModelMatchRunner(MatchRunner):
    """Plays a match so that it takes the same course if it is interrupted and played again.

    The model's replies come from the journal for as long as its prompts are the same. An opponent that thinks
    for a set time may not repeat itself, so its answers and faults are kept in the journal too, and stand.
    """

    def __init__(
        self,
        scheduled: ScheduledMatch,
        seats: Sequence[Seat],
        containment: Json,
        on_live_update: Callable[[LiveUpdate], None] | None,
        journal: Journal,
        cores: CoreQueue,
    ) -> None:
        super().__init__(scheduled, seats, containment, on_live_update)
        self._journal = journal
        self._cores = cores

    async def _start(self, seat: Seat) -> Violation | None:
        if isinstance(seat, ModelSeat):
            return await super()._start(seat)
        async with self._cores.turn_of(seat):
            return await super()._start(seat)

    async def _ask(self, number: int) -> tuple[Answer | Violation, float]:
        seat, key = self._seats[number], self.match.scheduled.key
        if isinstance(seat, ModelSeat):
            return await super()._ask(number)
        # It is asked even if the journal has its answer, so that its memory and its random numbers keep up.
        reply, ms = await self._ask_on_a_free_core(number)
        if (kept := self._journal.read(key, self._entry())) is None:
            if isinstance(reply, Answer):
                said = reply.annotation.to_json() if reply.annotation else {}
                self._keep(said | {"move": reply.move, "resigns": reply.resigns, "ms": ms})
            return reply, ms
        earlier = _kept_reply(kept)
        if not _is_same_answer(reply, earlier):
            await seat.stop(0)  # it is started afresh, since it believes that it has played something else
        return earlier, kept["ms"]

    async def _explain(self, seat: Seat, violation: Violation) -> Violation:
        """A seat that was stopped above has nothing to add to what the journal says."""
        return await super()._explain(seat, violation) if seat.connection else violation

    async def _fault(self, number: int, violation: Violation, ms: float) -> None:
        if not isinstance(self._seats[number], ModelSeat):
            self._keep({"violation": asdict(violation), "ms": ms})
        await super()._fault(number, violation, ms)

    async def _ask_on_a_free_core(self, number: int) -> tuple[Answer | Violation, float]:
        seat = self._seats[number]
        if self._pauses:
            seat.pause()
        async with self._cores.turn_of(seat):
            seat.resume()
            return await super()._ask(number)

    def _keep(self, reply: Json) -> None:
        self._journal.write(self.match.scheduled.key, self._entry(), reply)

    def _entry(self) -> str:
        """The journal's name for the current decision."""
        return sha256(ascii([step.text for step in self.match.history]).encode()).hexdigest()


def _kept_reply(kept: Json) -> Answer | Violation:
    if fields := kept.get("violation"):
        return Violation(**fields | {"reason": FaultReason(fields["reason"])})
    return Answer(0, kept["move"], read_annotation(kept), kept["resigns"])


def _is_same_answer(one: Answer | Violation, other: Answer | Violation) -> bool:
    if isinstance(one, Violation) or isinstance(other, Violation):
        return False
    return (one.move, one.resigns) == (other.move, other.resigns)
