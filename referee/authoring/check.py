"""`referee check`: tests a bot against the protocol, step by step."""

import random
import time
from collections.abc import AsyncGenerator, AsyncIterator, Callable, Sequence
from contextlib import suppress
from pathlib import Path

from referee.authoring.check_steps import CheckStep
from referee.authoring.likely_causes import cause_in_output, how_to_ship_packages, likely_cause
from referee.build.sources import Source
from referee.game.contract import Json, Rules
from referee.game.registry import find_game, games_of_protocol, installed_games
from referee.inputs.errors import InputError, located
from referee.match import dice
from referee.match.clock import TimeControl
from referee.match.config import MatchConfig
from referee.match.faults import Fault, Violation
from referee.match.scheduled import BotId, ScheduledMatch
from referee.runtime.builder import Builder, open_builder
from referee.runtime.engine_check import try_settings
from referee.runtime.fetcher import FetchError
from referee.runtime.match_runner import EXIT_GRACE_S, MatchRunner, stopping
from referee.runtime.program import Program
from referee.runtime.seats.engine_seat import EngineSeat
from referee.runtime.seats.in_process_seat import InProcessSeat
from referee.runtime.seats.process_seat import ProcessSeat
from referee.runtime.seats.seat import Seat
from referee.runtime.start_check import why_it_cannot_be_run
from referee.translations.message import Message, first_line, message_of

_MATCH_LIMIT_S = 5
"""After this long the bot's opponents forfeit, which cuts short a match that could last an hour."""


class _CheckedSeat(ProcessSeat):
    """The seat of the bot being checked. It can add unknown fields to messages, as a later release might."""

    adds_unknown_fields = False

    def tell(self, message: Json) -> None:
        if self.adds_unknown_fields and self.connection is not None:
            self.connection.send_with_unknown_fields(message)
        else:
            super().tell(message)


class Check:
    """The check of one bot: it is built, started, and made to play a few short matches."""

    def __init__(
        self,
        builder: Builder,
        source: Source,
        clock: TimeControl,
        games: Sequence[str],
        config: MatchConfig | None = None,
    ) -> None:
        """The bot is tried in each of the `games`, under the `config` if there is one."""
        self.program: Program | None = None
        """The bot's program, or None until the bot has passed."""
        self.built: Path | None = None
        self._builder = builder
        self._source = source
        self._clock = clock
        self._games = games
        self._config = config
        self._matches = 0

    async def steps(self) -> AsyncGenerator[CheckStep, None]:
        """Run the check, yielding each step as it finishes. It stops after the first step that fails."""
        try:
            program = await self._builder.build(self._source)
        except InputError as error:
            problem, output = first_line(message_of(error)), str(error).partition("\n")[2]
            yield CheckStep(
                Message("check.builds"), problem, self._cause_of_failed_build(error, output), output
            )
            return
        self.built = program.built
        yield CheckStep(Message("check.builds"))
        if obstacle := why_it_cannot_be_run(program):
            yield CheckStep(Message("check.starts"), Message("check.cannot_be_run"), obstacle.message)
            return
        yield CheckStep(Message("check.starts"))
        seat_class = EngineSeat if self._source.manifest.is_engine else _CheckedSeat
        seat = seat_class(self._builder.runtime, program, self._builder.limits)
        async with stopping([seat]):
            async for step in self._protocol_steps(seat, program):
                yield step
                if step.problem:
                    return
        self.program = program

    def _cause_of_failed_build(self, error: InputError, output: str) -> str:
        if not isinstance(error, FetchError):
            return cause_in_output(output, self._builder.may_fetch)
        file = self._source.manifest.dependencies
        if self._builder.may_fetch or file is None or self._source.folder is None:
            return ""
        return how_to_ship_packages(file, is_listed=(self._source.folder / file).is_file())

    async def _protocol_steps(self, seat: ProcessSeat, program: Program) -> AsyncIterator[CheckStep]:
        yield self._step(Message("check.greets"), await seat.start(self._clock.start_ms))
        first_process = seat.process
        games = [find_game(name).rules for name in self._games]
        for game in games:
            if isinstance(seat, EngineSeat):
                refusal = await try_settings(seat, program, self._trial_config(game, 0))
                yield self._step(Message("check.accepts_options"), refusal)
            yield self._step(Message("check.answers", game=game.label), await self._play(seat, game, 0))

        fault = None
        for game in games:
            fault = fault or await self._play(seat, game, 1)
        cause = Message("causes.left_over_state")
        if fault is None and seat.process is not first_process:
            yield CheckStep(Message("check.second_match"), Message("check.exited_after_match"), cause)
        else:
            yield self._step(Message("check.second_match"), fault, cause)

        connection, process = seat.connection, seat.process
        assert connection is not None
        assert process is not None
        if isinstance(seat, _CheckedSeat):
            seat.adds_unknown_fields = True
            fault = await self._play(seat, games[0], 0)
            yield self._step(Message("check.unknown_fields"), fault, Message("causes.skip_unknown"))

        if seat.has_held_threads:
            yield CheckStep(Message("check.held_threads"))

        connection.close()
        if await process.wait(EXIT_GRACE_S):
            yield CheckStep(Message("check.exits"))
        else:
            problem = Message("check.still_running", seconds=EXIT_GRACE_S)
            yield CheckStep(Message("check.exits"), problem, Message("causes.leave_loop"))

    async def _play(self, seat: ProcessSeat, game: type[Rules], trial: int) -> Fault | None:
        """One short match against opponents that move at random. Returns the bot's first fault."""
        self._matches += 1
        config = self._trial_config(game, trial)
        rules = config.rules
        version, limits = self._source.version, self._source.limits
        bots = tuple(BotId(str(number), version, limits) for number in range(rules.seats))
        scheduled = ScheduledMatch(config, 1, dice.deal_seed("check", self._matches), bots)
        generator, give_up_at = random.Random(self._matches), time.monotonic() + _MATCH_LIMIT_S

        def move_at_random(opponent: InProcessSeat, message: Json) -> None:
            if turn := message.get("turn"):
                in_time = time.monotonic() < give_up_at
                opponent.answer(turn["id"], generator.choice(turn["moves"]) if in_time else "")

        seats_in_order: list[Seat] = [
            InProcessSeat(self._builder.runtime.stopwatch, move_at_random) for _ in bots[1:]
        ]
        place = (self._matches - 1) % rules.seats
        seats_in_order.insert(place, seat)
        record = await MatchRunner(scheduled, seats_in_order, {}).play()
        return next((fault for fault in record.result.faults if fault.seat == place + 1), None)

    def _trial_config(self, game: type[Rules], trial: int) -> MatchConfig:
        if self._config:
            given = self._config.rules
            rules = game.configure_version(given.version, given.options | game.brief, given.seats)
        else:
            seats, options = game.trials[trial]
            rules = game.configure(game.brief | options, seats)
        return MatchConfig(rules, self._clock, limits=self._builder.limits)

    def _step(self, name: str, violation: Violation | None, usual_cause: str = "") -> CheckStep:
        if violation is None:
            return CheckStep(name)
        cause = usual_cause or likely_cause(
            violation, self._source.manifest.transport, self._builder.may_fetch
        )
        return CheckStep(name, violation.message_with_reason, cause, violation.stderr)


def games_to_check(source: Source, chosen: str | None) -> list[str]:
    """The game that the user chose, or else each installed game that the bot plays."""
    if chosen is not None:
        with located("--game: "):
            name = find_game(chosen).name
        source.check_plays(name)
        return [name]
    manifest = source.manifest
    if manifest.is_engine and (names := [*filter(manifest.plays, games_of_protocol(manifest.transport))]):
        return names
    names = [name for name in installed_games().games if source.manifest.plays(name)]
    for listed in source.manifest.games:
        if "*" not in listed and not manifest.is_engine:
            with suppress(InputError):  # it is not installed here
                names.append(find_game(listed).name)
    if not names:
        raise InputError(f"{source.name}: lists no installed game by name; choose one with --game")
    return list(dict.fromkeys(names))


async def check_bot(
    source: Source, games: Sequence[str], config: MatchConfig, on_step: Callable[[CheckStep], None]
) -> None:
    """Check the bot in each of its games. It has passed if no step has a problem."""
    async with open_builder([source], config.limits) as builder:
        async for step in Check(builder, source, config.clock, games).steps():
            on_step(step)
