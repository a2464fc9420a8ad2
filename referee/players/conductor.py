"""Runs a match between seats."""

import asyncio
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from dataclasses import replace

from referee.games.contract import Json
from referee.match.faults import Offence
from referee.match.fixture import Fixture
from referee.match.match import Match
from referee.match.record import LogEntry, Record
from referee.players.process import CLEAN_EXIT
from referee.players.seat import Seat
from referee.protocol.messages import Briefing

EXIT_GRACE_S = 2.0
_FORFEIT_GRACE_S = 0.3


@asynccontextmanager
async def seated(seats: Sequence[Seat]) -> AsyncIterator[Sequence[Seat]]:
    """Stops the seats afterwards, giving each the time to flush its logs."""
    try:
        yield seats
    finally:
        await _dismiss(seats)


async def _dismiss(seats: Sequence[Seat]) -> None:
    await asyncio.gather(*(seat.stop(EXIT_GRACE_S) for seat in seats))


class Conductor:
    """A seat that is not running is started first. One that forfeits is stopped, to start afresh."""

    def __init__(self, fixture: Fixture, seats: Sequence[Seat], containment: Json) -> None:
        self.match = Match(fixture)
        self.on_decision: Callable[[], None] | None = None
        """Called before each decision that is put to a seat."""
        self._seats = dict(enumerate(seats, 1))
        self._containment = containment
        self._briefings: dict[int, Briefing] = {}
        self._logs: list[LogEntry] = []

    async def play(self, last: bool = False) -> Record:
        """After the `last` match the seats are stopped, so that their last words are in its record."""
        match = self.match
        for seat in self._seats.values():
            seat.log.renew()
        kept_on = {number for number, seat in self._seats.items() if seat.link}
        await self._seat(list(self._seats))
        while number := match.advance():
            seat = self._seats[number]
            if seat.link is None:
                await self._seat([number])
                continue
            if self.on_decision:
                self.on_decision()
            reply, ms = await seat.ask(self._briefings[number].turn, match.accounts[number])
            offence = reply if isinstance(reply, Offence) else match.judge(reply, ms)
            if offence:
                offence = await seat.explain(offence)
                if offence.detail == CLEAN_EXIT and number in kept_on:
                    # It may well have left after its last match. A fault would depend on how blocks are cut.
                    await seat.stop(0)
                else:
                    await self._fault(number, offence, ms)
            else:
                self._keep_log(number, len(match.history))
                match.answer(str(reply), ms)
            kept_on.discard(number)
        record = match.record(self._containment)
        for number, briefing in self._briefings.items():
            self._seats[number].tell(briefing.match_end(record.result))
        if last:
            await _dismiss(list(self._seats.values()))
        for number in self._seats:
            self._keep_log(number, len(match.history))
        return replace(record, logs=tuple(self._logs))

    async def _seat(self, numbers: list[int]) -> None:
        """Have every one greet before any is briefed, so that no start-up competes with a move."""
        match = self.match
        while idle := [n for n in numbers if self._seats[n].link is None and not match.has_forfeited(n)]:
            try:
                async with asyncio.TaskGroup() as group:
                    starts = [
                        group.create_task(self._seats[n].start(match.terms.clock.start_ms)) for n in idle
                    ]
            except ExceptionGroup as errors:
                raise errors.exceptions[0] from None
            for number, start in zip(idle, starts, strict=True):
                if offence := start.result():
                    self._keep_log(number, len(match.history))
                    match.fault_start(number, offence)
        for number in numbers:
            self._briefings[number] = Briefing(match, number)
            self._seats[number].tell(self._briefings[number].match_start())

    async def _fault(self, number: int, offence: Offence, ms: float) -> None:
        seat = self._seats[number]
        fault = self.match.fault_answer(offence, ms)
        seat.tell(self._briefings[number].fault(fault))
        if fault.forfeit or (seat.link and seat.link.gone):
            await seat.stop(_FORFEIT_GRACE_S)
        self._keep_log(number, fault.step)

    def _keep_log(self, number: int, step: int) -> None:
        if text := self._seats[number].log.take():
            self._logs.append(LogEntry(step, number, text))
