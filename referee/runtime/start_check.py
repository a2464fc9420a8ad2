"""Finds out before any match whether a bot can start at all."""

import json
from contextlib import suppress
from hashlib import sha256

from referee.inputs.errors import InputError
from referee.match.config import MatchConfig
from referee.match.faults import FaultCode, Violation
from referee.runtime.blame import check_cache_allows_programs
from referee.runtime.bot_runtime import BotRuntime
from referee.runtime.program import FOLDER, Program, expand, why_it_cannot_run
from referee.runtime.seats.factory import new_seat
from referee.translations.message import Message, lines

_MOST_ATTEMPTS = 3


def why_it_cannot_be_run(program: Program) -> Violation | None:
    """What can be told without starting the bot, such as that its interpreter is not installed."""
    if program.built is None:
        return None
    violation = why_it_cannot_run(expand(program.command)[0], program.built / FOLDER)
    if violation and violation.code == FaultCode.NOT_EXECUTABLE:
        check_cache_allows_programs(program.built)
    return violation


async def check_that_it_starts(runtime: BotRuntime, program: Program, config: MatchConfig) -> None:
    """Start the bot, and wait for its hello. Raises `InputError` if none comes.

    A success is noted in the cache, so that later runs need not wait for the bot again.
    """
    if violation := why_it_cannot_be_run(program):
        raise InputError(Message("build.cannot_be_run", cause=violation.message))
    settings = [
        program.identity.hash,
        program.command,
        config.clock.start_ms,
        runtime.containment(config.limits),
    ]
    note = (
        program.built and program.built / f"started-{sha256(json.dumps(settings).encode()).hexdigest()[:16]}"
    )
    is_plain_built_in = note is None and not program.has_variant
    if is_plain_built_in or (note and note.exists()):
        return
    for _ in range(min(1 + config.tolerated_faults, _MOST_ATTEMPTS)):
        seat = new_seat(runtime, program, config.limits)
        try:
            violation = await seat.start(config.clock.start_ms)
        finally:
            await seat.stop(0)
        if violation is None:
            if note:
                with suppress(OSError):
                    note.touch()
            return
    assert violation is not None
    raise InputError(lines(Message("build.cannot_start", cause=violation.message), violation.stderr.rstrip()))
