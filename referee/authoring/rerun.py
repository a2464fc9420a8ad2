"""`referee rerun`: sends one seat's messages from a stored match to a bot again, with no clock."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple, cast, get_args

from referee.build.sources import Source
from referee.inputs.errors import InputError, located
from referee.inputs.values import one_of
from referee.match.clock import UNTIMED, SeatClock
from referee.match.config import MatchConfig
from referee.match.faults import Fault, Violation, replay_step
from referee.match.limits import SandboxSetting
from referee.match.match import Match
from referee.match.record import PlayedBy, Record, Result
from referee.match.replay import decisions
from referee.tournament.players import Player
from referee.tournament.single_match import SingleMatch

_RESIGNS = "resigns"


class ChangedMove(NamedTuple):
    """A turn that the bot now answers differently."""

    step: int
    recorded: str
    answered: str


class RerunFault(NamedTuple):
    """What the bot now does wrong, and at which step."""

    step: int
    violation: Violation


def choose_seat(result: Result, given: int | None, bot: str) -> int:
    """The seat to rerun: the one given, or else the seat of the bot with that name, or else the first to
    fault.
    """
    seats = dict(enumerate(result.bots, 1))
    faulted = [fault.seat for fault in result.faults]
    named = [seat for seat in (*faulted, *seats) if seats[seat] == bot]
    number = next(iter(named + faulted), None) if given is None else given
    if number is None or number not in seats:
        raise InputError("--seat: give one of " + ", ".join(f"{seat} ({bot})" for seat, bot in seats.items()))
    return number


def rerun_config(recorded: MatchConfig, player: Player, sandbox: str | None) -> MatchConfig:
    """The record's config, with the user's choice of sandbox. A record cannot vouch for a bot."""
    setting = recorded.limits.sandbox
    if sandbox:
        with located("sandbox: "):
            setting = cast("SandboxSetting", one_of(sandbox, get_args(SandboxSetting)))
    elif setting == "off" and isinstance(player, Source) and player.needs_sandbox:
        setting = "auto"
    return replace(recorded, limits=replace(recorded.limits, sandbox=setting))


async def rerun_seat(
    single: SingleMatch, record: Record, number: int, player: Player, on_change: Callable[[ChangedMove], None]
) -> RerunFault | None:
    """Send the seat's recorded turns to the player. Returns its first fault, which ends the rerun.

    The match follows the record, whatever the bot answers now. The bot gets the parameters that the record
    holds, apart from those that its variant names.
    """
    match = Match(record.scheduled)
    untimed = SeatClock(UNTIMED)
    async with single.seat({number: player}) as seated:
        (seat,) = seated.seats
        if violation := await seat.start(UNTIMED.start_ms):
            return RerunFault(replay_step(0), violation)
        played = record.parameters[number - 1] if record.parameters else {}
        typed = player.changed_parameters if isinstance(player, Source) else {}
        messages = seat.begin_match(match, number, {**seat.parameters, **played, **typed})
        for due in decisions(match, record):
            if isinstance(due, Fault) and due.seat == number and due.asked and not due.forfeit:
                seat.tell(messages.fault(due))
            elif due == number:
                index = len(match.history)
                reply, _ = await seat.ask(messages.turn, untimed)
                if isinstance(reply, Violation):
                    return RerunFault(replay_step(index), await seat.explain(reply))
                if not reply.resigns and (violation := match.check_answer(reply.move, ms=-math.inf)):
                    return RerunFault(replay_step(index), await seat.explain(violation))
                recorded = record.history[index] if index < len(record.history) else None
                answered = _RESIGNS if reply.resigns else reply.move
                if recorded and recorded.by is PlayedBy.BOT and answered != recorded.text:
                    on_change(ChangedMove(replay_step(index), recorded.text, answered))
        seat.tell(messages.match_end(record.result))
    return None
