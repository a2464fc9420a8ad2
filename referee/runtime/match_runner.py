"""The match loop: it asks seats for their moves and gives the answers to a `Match`."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Mapping, Sequence
from contextlib import asynccontextmanager
from dataclasses import replace

from referee.game.contract import Json
from referee.match.annotation import Annotation
from referee.match.faults import Violation
from referee.match.match import Match
from referee.match.record import LogEntry, Record
from referee.match.replay import rewound
from referee.match.scheduled import ScheduledMatch
from referee.protocol.messages import SeatMessages
from referee.protocol.replies import Answer
from referee.runtime.live_updates import LiveUpdate, LiveUpdater
from referee.runtime.seats.pauses import Pauses, share_cores
from referee.runtime.seats.seat import Seat

EXIT_GRACE_S = 2.0
_FORFEIT_GRACE_S = 0.3


@asynccontextmanager
async def stopping(seats: Sequence[Seat]) -> AsyncIterator[Sequence[Seat]]:
    """Stops the seats on the way out, giving each the time to flush its log."""
    try:
        yield seats
    finally:
        await _stop_all(seats)


async def _stop_all(seats: Iterable[Seat]) -> None:
    await asyncio.gather(*(seat.stop(EXIT_GRACE_S) for seat in seats if not seat.outlives_block))


async def play_block(
    matches: Sequence[ScheduledMatch],
    seats: Sequence[Seat],
    containment: Json,
    on_record: Callable[[Record], None],
    on_live_update: Callable[[LiveUpdate], None] | None = None,
    parameters: Mapping[bytes, Sequence[Mapping[str, float]]] | None = None,
) -> None:
    """Play matches between the same seats, one after another, and then stop the seats.

    If `parameters` are given, they hold each seat's values under the key of each match.
    """
    if matches and matches[0].config.limits.pause_outside_turn:
        share_cores(seats)  # before they start, since other tables may be thinking on all the other cores
    async with stopping(seats):
        for scheduled in matches:
            if not all(seat.can_play for seat in seats):
                return
            chosen = tuple(parameters[scheduled.key]) if parameters else ()
            for index, values in enumerate(chosen):
                seats[index].parameters = values
            runner = MatchRunner(scheduled, seats, containment, on_live_update)
            record = await runner.play(last=scheduled is matches[-1])
            on_record(replace(record, parameters=chosen) if chosen else record)


class MatchRunner:
    """Plays one match. It starts any seat that is not running, and stops one that forfeits."""

    def __init__(
        self,
        scheduled: ScheduledMatch,
        seats: Sequence[Seat],
        containment: Json,
        on_live_update: Callable[[LiveUpdate], None] | None = None,
    ) -> None:
        """`containment` says, for the record, which sandbox and limits are in force."""
        self.match = Match(scheduled)
        self._seats = dict(enumerate(seats, 1))
        self._containment = containment
        self._live = LiveUpdater(self.match, on_live_update) if on_live_update else None
        self._seat_messages: dict[int, SeatMessages] = {}
        self._logs: list[LogEntry] = []
        self._annotations: dict[int, Annotation] = {}
        self._pauses = Pauses(seats) if scheduled.config.limits.pause_outside_turn else None

    async def play(self, last: bool = False) -> Record:
        """Play the match.

        If it is the `last`, the seats are stopped first, so that the record holds all that they logged.
        """
        match = self.match
        for seat in self._seats.values():
            seat.log.renew()
            seat.stalled_turns = 0
        try:
            await self._play_turns()
        finally:
            if self._live:
                self._live.cancel()
            if self._pauses:
                for seat in self._seats.values():
                    seat.resume()
        stalled = any(seat.stalled_turns for seat in self._seats.values())
        record = match.record({**self._containment, "stalled": True} if stalled else self._containment)
        if any(usage := tuple([seat.usage for seat in self._seats.values()])):
            record = replace(record, result=replace(record.result, usage=usage))
        if self._live:
            self._live.report_now(record.result)
        for number, messages in self._seat_messages.items():
            self._seats[number].tell(messages.match_end(record.result))
        if last:
            await _stop_all(self._seats.values())
        for number in self._seats:
            self._keep_log(number, len(match.history))
        bots = record.scheduled.bots
        held = tuple(bots[number - 1] for number, seat in self._seats.items() if seat.has_held_threads)
        return replace(record, logs=tuple(self._logs), annotations=self._annotations, held_bots=held)

    def rewind(self, steps: int) -> None:
        """Go back to an earlier decision. `play` must have been cancelled, and the seats stopped."""
        self.match = rewound(self.match, steps)
        self._logs = [entry for entry in self._logs if entry.step < steps]
        self._annotations = {step: said for step, said in self._annotations.items() if step < steps}

    async def _play_turns(self) -> None:
        match = self.match
        silent_since_last_match = {number for number, seat in self._seats.items() if seat.connection}
        await self._start_seats(list(self._seats))
        while number := match.advance():
            seat = self._seats[number]
            if seat.connection is None:
                await self._start_seats([number])
                continue
            if self._live:
                self._live.report_soon()
            if self._pauses:
                self._pauses.before_turn(seat)
            reply, ms = await self._ask(number)
            step = len(match.history)
            violation = reply if isinstance(reply, Violation) else self._play_answer(reply, ms)
            if violation:
                violation = await self._explain(seat, violation)
                if violation.is_clean_exit and number in silent_since_last_match:
                    # The bot exited after its last match, so it is started again. A fault here would
                    # depend on how the schedule happens to be cut into blocks.
                    await seat.stop(0)
                else:
                    await self._fault(number, violation, ms)
            else:
                assert isinstance(reply, Answer)
                if seat.log.unread:
                    self._keep_log(number, step)
                if reply.annotation and not reply.resigns:
                    self._annotations[step] = reply.annotation
            silent_since_last_match.discard(number)

    def _ask(self, number: int) -> Awaitable[tuple[Answer | Violation, float]]:
        return self._seats[number].ask(self._seat_messages[number].turn, self.match.clocks[number])

    async def _explain(self, seat: Seat, violation: Violation) -> Violation:
        return await seat.explain(violation)

    def _play_answer(self, answer: Answer, ms: float) -> Violation | None:
        match = self.match
        if answer.resigns:
            return match.try_resign(ms)
        return match.try_answer(answer.move, ms, match.claim_of(answer.annotation))

    async def _start_seats(self, numbers: list[int]) -> None:
        """Start the seats that are not running, then announce the match.

        Every bot says hello before any is told of the match, so that no start-up competes with a move for the
        CPU.
        """
        match = self.match
        while idle := [
            n for n in numbers if self._seats[n].connection is None and not match.has_forfeited(n)
        ]:
            if self._pauses:
                self._pauses.pause_all_but(self._seats[idle[0]])
            try:
                async with asyncio.TaskGroup() as group:
                    starts = [group.create_task(self._start(self._seats[n])) for n in idle]
            except ExceptionGroup as errors:
                raise errors.exceptions[0] from None
            for number, start in zip(idle, starts, strict=True):
                if violation := start.result():
                    self._keep_log(number, len(match.history))
                    match.fault_start(number, violation)
        if self._pauses:
            share_cores(list(self._seats.values()))
        for number in numbers:
            self._seat_messages[number] = self._seats[number].begin_match(match, number)

    async def _start(self, seat: Seat) -> Violation | None:
        violation = await seat.start(self.match.config.clock.start_ms)
        if self._pauses:
            seat.pause()  # the others may still be starting
        return violation

    async def _fault(self, number: int, violation: Violation, ms: float) -> None:
        seat = self._seats[number]
        fault = self.match.fault_answer(violation, ms)
        seat.tell(self._seat_messages[number].fault(fault))
        if fault.forfeit or (seat.connection and seat.connection.inbox.is_closed):
            await seat.stop(_FORFEIT_GRACE_S)
        self._keep_log(number, fault.step)

    def _keep_log(self, number: int, step: int) -> None:
        log = self._seats[number].log
        if text := log.take():
            self._logs.append(LogEntry(step, number, text, log.cut_at_kb))
