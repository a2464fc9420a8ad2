"""Finds out before any match whether a bot can start at all."""

import json
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from referee.inputs.errors import InputError
from referee.match.config import MatchConfig
from referee.match.faults import FaultCode, Violation
from referee.runtime.blame import check_cache_allows_programs
from referee.runtime.bot_runtime import BotRuntime
from referee.runtime.engine_check import REFUSALS, try_settings
from referee.runtime.engine_program import Engine
from referee.runtime.program import FOLDER, Program, expand, why_it_cannot_run
from referee.runtime.seats.factory import new_seat
from referee.translations.message import Message, lines

_MOST_ATTEMPTS = 3


class RefusedSettingsError(InputError):
    """An engine starts, but refuses an option, a limit or the board."""


def why_it_cannot_be_run(program: Program) -> Violation | None:
    """What can be told without starting the bot, such as that its interpreter is not installed."""
    if program.built is None:
        is_engine = isinstance(program.details, Engine)
        return why_it_cannot_run(expand(program.command)[0], Path()) if is_engine else None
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
    note = _note_of_success(runtime, program, config)
    is_plain_built_in = program.built is None and not program.has_variant
    if is_plain_built_in or (note and note.exists()):
        return
    for _ in range(min(1 + config.tolerated_faults, _MOST_ATTEMPTS)):
        if (violation := await _try_to_start(runtime, program, config)) is None:
            if note:
                with suppress(OSError):
                    note.touch()
            return
    assert violation is not None
    _raise_if_refusal(program, violation)
    raise InputError(lines(Message("build.cannot_start", cause=violation.message), violation.stderr.rstrip()))


async def check_engine_settings(runtime: BotRuntime, program: Program, config: MatchConfig) -> None:
    """Raises `InputError` if an engine refuses what the user asks. Any other failure is left to the match."""
    if isinstance(program.details, Engine) and (violation := await _try_to_start(runtime, program, config)):
        _raise_if_refusal(program, violation)


def _raise_if_refusal(program: Program, violation: Violation) -> None:
    if violation.code in REFUSALS:
        name = program.identity.name
        raise RefusedSettingsError(Message("engines.refuses", bot=name, cause=violation.message))


async def _try_to_start(runtime: BotRuntime, program: Program, config: MatchConfig) -> Violation | None:
    seat = new_seat(runtime, program, config.limits)
    try:
        return await seat.start(config.clock.start_ms) or await try_settings(seat, program, config)
    finally:
        await seat.stop(0)


def _note_of_success(runtime: BotRuntime, program: Program, config: MatchConfig) -> Path | None:
    """An engine has none, since what it must accept depends on the game."""
    if program.built is None or isinstance(program.details, Engine):
        return None
    settings = [
        program.identity.hash,
        program.command,
        config.clock.start_ms,
        runtime.containment(config.limits),
    ]
    return program.built / f"started-{sha256(json.dumps(settings).encode()).hexdigest()[:16]}"
