"""`referee rerun`: sends one seat's messages from a stored match to a bot again, with no clock."""

import math
import re
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path
from typing import NamedTuple, cast, get_args

from referee.authoring.tuning.plan import RESULTS
from referee.build.manifest import split_words
from referee.build.model_settings import MODEL_KIND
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
from referee.runtime.seats.seat import Seat
from referee.runtime.wrapping.seats import WrappedSeat, Wrapping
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


def choose_seat_at(record: Record, step: int, given: int | None, bot: str) -> int:
    """The seat that was asked at that step. It must be the one given, or else one of that bot's, if any."""
    result, match = record.result, Match(record.scheduled)
    asked = {replay_step(len(match.history)): due for due in decisions(match, record) if isinstance(due, int)}
    if given is None:
        seats = [seat for seat, name in enumerate(result.bots, 1) if name == bot]
        who = bot if seats else "a bot"
    else:
        seats, who = [choose_seat(result, given, bot)], f"seat {given}"
    steps = [own for own, seat in asked.items() if seat in seats or not seats]
    if step in steps:
        return asked[step]
    nearest = sorted(sorted(steps, key=lambda own: abs(own - step))[:2])
    advice = f"try {' or '.join(map(str, nearest))}" if nearest else "there is none"
    if step in asked:
        advice += f", or give --seat {asked[step]} to take the place of {result.bots[asked[step] - 1]}"
    raise InputError(f"--step: {step} is not a step at which {who} was asked for a move; {advice}")


def rerun_config(recorded: MatchConfig, player: Player, sandbox: str | None) -> MatchConfig:
    """The record's config, with the user's choice of sandbox. A record cannot vouch for a bot."""
    setting = recorded.limits.sandbox
    if sandbox:
        with located("sandbox: "):
            setting = cast("SandboxSetting", one_of(sandbox, get_args(SandboxSetting)))
    elif setting == "off" and isinstance(player, Source) and player.needs_sandbox:
        setting = "auto"
    return replace(recorded, limits=replace(recorded.limits, sandbox=setting))


def wrapping_for(player: Player, under: str | Sequence[str], has_step: bool, sandbox: str | None) -> Wrapping:
    """Raises `InputError` if the player cannot or must not be run under a wrapper, which has no sandbox."""
    if sys.platform == "win32":
        raise InputError("needs Linux or macOS; give --bot manual, and start a gRPC bot in your debugger")
    if not isinstance(player, Source) or player.kind == MODEL_KIND:
        raise InputError(f"the referee does not start {player.name}, so it has no command to wrap")
    if sandbox == "required":
        raise InputError("a wrapper runs outside the sandbox, so leave out --sandbox required")
    if player.needs_sandbox and sandbox != "off":
        raise InputError(
            f"a wrapper runs outside the sandbox, and {player.name} comes from a download or a zip. "
            "It could read your files. If you trust its code, add --sandbox off"
        )
    words = split_words(under if isinstance(under, str) else list(under))
    stem = re.sub(r"\W+", "-", player.name)[:40].strip("-")
    folders = (RESULTS / f"rerun-{stem}-{number}" for number in count(1))
    return Wrapping(words, has_step, next(folder for folder in folders if not folder.exists()))


@dataclass
class SeatRerun:
    """Sends one seat's recorded turns to a player, and notes what comes of it.

    The match follows the record, whatever the bot answers now. The bot gets the parameters that the record
    holds, apart from those that its variant names.
    """

    record: Record
    number: int
    last_step: int | None
    on_change: Callable[[ChangedMove], None]
    notify: Callable[[str], None]
    changes: list[ChangedMove] = field(default_factory=list)
    fault: RerunFault | None = None
    """The first fault, which ends the rerun."""
    answer: str | None = None
    """The answer at `last_step`."""
    files: list[Path] = field(default_factory=list)
    """What a wrapped bot and its wrapper wrote."""

    async def run(self, single: SingleMatch, player: Player) -> None:
        seat = None
        try:
            async with single.seat({self.number: player}) as seated:
                (seat,) = seated.seats
                self.fault = await self._send_turns(seat, player)
        finally:
            if isinstance(seat, WrappedSeat):
                self.files = seat.keep_written_files()

    async def _send_turns(self, seat: Seat, player: Player) -> RerunFault | None:
        record, number = self.record, self.number
        match, untimed = Match(record.scheduled), SeatClock(UNTIMED)
        if violation := await seat.start(UNTIMED.start_ms):
            return RerunFault(replay_step(0), violation)
        played = record.parameters[number - 1] if record.parameters else {}
        typed = player.changed_parameters if isinstance(player, Source) else {}
        messages = seat.begin_match(match, number, {**seat.parameters, **played, **typed})
        for due in decisions(match, record):
            if isinstance(due, Fault) and due.seat == number and due.asked and not due.forfeit:
                seat.tell(messages.fault(due))
            elif due == number:
                step = replay_step(len(match.history))
                if step == self.last_step and isinstance(seat, WrappedSeat):
                    await seat.stop_in_debugger(self._announce_stop)
                reply, _ = await seat.ask(messages.turn, untimed)
                if isinstance(reply, Violation):
                    return RerunFault(step, await seat.explain(reply))
                if not reply.resigns and (violation := match.check_answer(reply.move, ms=-math.inf)):
                    return RerunFault(step, await seat.explain(violation))
                answered = _RESIGNS if reply.resigns else reply.move
                self._compare(step, answered)
                if step == self.last_step:
                    self.answer = answered
                    return None
        seat.tell(messages.match_end(record.result))
        return None

    def _announce_stop(self, how_to_go_on: str) -> None:
        self.notify(f"The bot stops at step {self.last_step}. {how_to_go_on}")

    def _compare(self, step: int, answered: str) -> None:
        recorded = self.record.history[step - 1] if step <= len(self.record.history) else None
        if recorded and recorded.by is PlayedBy.BOT and answered != recorded.text:
            self.changes.append(ChangedMove(step, recorded.text, answered))
            self.on_change(self.changes[-1])
