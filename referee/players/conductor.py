"""Runs a match between seats."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager

from referee.match.faults import Offence
from referee.match.fixture import Fixture
from referee.match.match import Match
from referee.match.record import Record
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
        await asyncio.gather(*(seat.stop(EXIT_GRACE_S) for seat in seats))


async def play_match(fixture: Fixture, seats: Sequence[Seat]) -> Record:
    """A seat that is not running is started first. One that forfeits is stopped, to start afresh."""
    return await _Conductor(Match(fixture), dict(enumerate(seats, 1))).play()


class _Conductor:
    def __init__(self, match: Match, seats: dict[int, Seat]) -> None:
        self._match = match
        self._seats = seats
        self._briefings: dict[int, Briefing] = {}

    async def play(self) -> Record:
        match, margin_ms = self._match, self._match.terms.clock.margin_ms
        await self._seat(list(self._seats))
        while number := match.advance():
            seat = self._seats[number]
            if seat.link is None:
                await self._seat([number])
                continue
            reply, ms = await seat.ask(
                self._briefings[number].turn, match.accounts[number].limit_ms, margin_ms
            )
            if isinstance(reply, Offence):
                await self._fault(number, reply, ms)
            elif offence := match.judge(reply, ms):
                await self._fault(number, offence, ms)
            else:
                match.answer(reply, ms)
        record = match.record()
        for number, briefing in self._briefings.items():
            self._seats[number].tell(briefing.match_end(record.result))
        return record

    async def _seat(self, numbers: list[int]) -> None:
        """Have every one greet before any is briefed, so that no start-up competes with a move."""
        match = self._match
        while idle := [n for n in numbers if self._seats[n].link is None and not match.has_forfeited(n)]:
            async with asyncio.TaskGroup() as group:
                starts = [group.create_task(self._seats[n].start(match.terms.clock.start_ms)) for n in idle]
            for number, start in zip(idle, starts, strict=True):
                if offence := start.result():
                    match.fault_start(number, offence)
        for number in numbers:
            self._briefings[number] = Briefing(match, number)
            self._seats[number].tell(self._briefings[number].match_start())

    async def _fault(self, number: int, offence: Offence, ms: float) -> None:
        seat = self._seats[number]
        fault = self._match.fault_answer(await seat.explain(offence), ms)
        seat.tell(self._briefings[number].fault(fault))
        if fault.forfeit or (seat.link and seat.link.gone):
            await seat.stop(_FORFEIT_GRACE_S)
