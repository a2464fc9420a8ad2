"""Feeds one seat's messages from a stored match to a bot again, with no clock."""

from collections.abc import AsyncIterator
from typing import NamedTuple

from referee.match.clock import UNTIMED, Account
from referee.match.faults import Fault, Offence
from referee.match.match import Match
from referee.match.record import By, Record
from referee.match.replay import decisions
from referee.players.seat import Seat
from referee.protocol.messages import Briefing


class Difference(NamedTuple):
    step: int
    recorded: str
    answered: str


async def rerun(record: Record, number: int, seat: Seat) -> AsyncIterator[Difference | Offence]:
    """The match goes as it was recorded, whatever the bot answers now. An offence ends it."""
    match = Match(record.fixture)
    briefing, untimed = Briefing(match, number), Account(UNTIMED)
    if offence := await seat.start(UNTIMED.start_ms):
        yield offence
        return
    seat.tell(briefing.match_start())
    for due in decisions(match, record):
        if isinstance(due, Fault) and due.seat == number and due.asked and not due.forfeit:
            seat.tell(briefing.fault(due))
        elif due == number:
            reply, _ = await seat.ask(briefing.turn, untimed)
            if offence := (reply if isinstance(reply, Offence) else match.judge(reply, float("-inf"))):
                yield await seat.explain(offence)
                return
            step = len(match.history)
            if step < len(record.history) and record.history[step].by is By.BOT:
                assert isinstance(reply, str)
                if reply != record.history[step].text:
                    yield Difference(step + 1, record.history[step].text, reply)
    seat.tell(briefing.match_end(record.result))
