"""One match on its own, played in this process."""

from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import NamedTuple, TextIO

from referee.build.sources import Source
from referee.game.contract import Json
from referee.inputs.errors import InputError
from referee.match import dice
from referee.match.config import MatchConfig
from referee.match.faults import FaultCode
from referee.match.limits import Limits
from referee.match.record import Record
from referee.match.scheduled import BotId, ScheduledMatch
from referee.models.ledger import Budget, Ledger
from referee.models.model import Model
from referee.runtime.bot_runtime import BotRuntime
from referee.runtime.builder import Builder, open_builder
from referee.runtime.match_runner import MatchRunner, stopping
from referee.runtime.program import Program
from referee.runtime.seats.factory import new_seat
from referee.runtime.seats.seat import MessageListener, Seat
from referee.runtime.seats.traffic_log import TrafficLog
from referee.runtime.start_check import check_engine_settings, why_it_cannot_be_run
from referee.tournament.players import ExternalPlayer, Player


class Seated(NamedTuple):
    """Players whose seats are ready to start."""

    seats: Sequence[Seat]
    bots: tuple[BotId, ...]
    containment: Json


@dataclass(frozen=True)
class SingleMatch:
    """Builds the bots of one match, and plays it."""

    config: MatchConfig
    traffic: TextIO | None = None
    """A file to write every message to."""
    echo: Callable[[str], None] | None = None
    """A function that is shown the bots' logs as they are written."""
    secrets: tuple[Path, ...] = ()
    """Paths to hide from the bots, besides those that `secret_paths` always gives."""
    ledger: Ledger = field(default_factory=lambda: Ledger(Budget()))
    """What any language models are charged to. The matches of one command share it."""
    notify: Callable[[str], None] = lambda notice: None
    make_seat: Callable[[BotRuntime, Program, Limits, MessageListener | None], Seat] | None = None
    """A function that seats each built bot in place of `new_seat`, such as under a debugger."""

    async def play(self, players: Sequence[Player], seed: str, in_order: bool) -> Record:
        async with self.runner(players, seed, in_order) as (runner, _):
            return await runner.play(last=True)

    @asynccontextmanager
    async def runner(
        self, players: Sequence[Player], seed: str, in_order: bool
    ) -> AsyncIterator[tuple[MatchRunner, Sequence[Seat]]]:
        """The match on deal 1 of the seed, ready to play, and its seats."""
        deal_seed = dice.deal_seed(seed, 1)
        by_seat = dict(enumerate(self._in_seat_order(players, deal_seed, in_order), 1))
        async with self.seat(by_seat) as seated:
            scheduled = ScheduledMatch(self.config, 1, deal_seed, seated.bots)
            yield MatchRunner(scheduled, seated.seats, seated.containment), seated.seats

    @asynccontextmanager
    async def seat(self, players: Mapping[int, Player]) -> AsyncIterator[Seated]:
        """Gives each player the seat of that number, and stops them all on the way out."""
        limits = self.config.limits
        traffic_log = TrafficLog(self.traffic) if self.traffic else None
        sources = [player for player in players.values() if isinstance(player, Source)]
        async with open_builder(sources, limits, self.secrets) as builder, AsyncExitStack() as stack:
            seats, bots = [], []
            for number, player in players.items():
                listener = traffic_log.listener(number) if traffic_log else None
                seat, bot = await self._new_seat(builder, player, number, listener)
                seats.append(seat)
                bots.append(bot)
            if any(isinstance(source.details, Model) for source in sources):
                await self._connect_models(seats, builder.runtime, stack)
            async with stopping(seats):
                yield Seated(seats, tuple(bots), builder.runtime.containment(limits))

    async def _connect_models(
        self, seats: Sequence[Seat], runtime: BotRuntime, stack: AsyncExitStack
    ) -> None:
        from referee.models.caller import Caller  # it loads the package openai
        from referee.runtime.seats.model_seat import ModelSeat

        model_seats = [seat for seat in seats if isinstance(seat, ModelSeat)]
        caller = Caller(
            (seat.model for seat in model_seats), self.ledger, self.notify, runtime.stopwatch.now_ms
        )
        await stack.enter_async_context(caller)
        await caller.check()
        for seat in model_seats:
            seat.caller = caller

    def _in_seat_order(self, players: Sequence[Player], deal_seed: bytes, in_order: bool) -> list[Player]:
        """A roll chooses who has seat 1, except in a match from a given position."""
        rules = self.config.rules
        listed = list(rules.seated(players))
        if in_order or self.config.start:
            return listed
        first = rules.first_player(partial(dice.draw_outcome, deal_seed))
        return listed[first:] + listed[:first]

    async def _new_seat(
        self, builder: Builder, player: Player, number: int, listener: MessageListener | None
    ) -> tuple[Seat, BotId]:
        if isinstance(player, ExternalPlayer):
            return player.make_seat(builder.runtime, number, listener), BotId(player.name, "guest")
        player.check_suits(self.config.rules)
        program = await builder.build(player)
        obstacle = why_it_cannot_be_run(program)
        if obstacle and obstacle.code == FaultCode.PROGRAM_NOT_INSTALLED:  # any other is the bot's own fault
            raise InputError(f"{player.name} cannot start: {obstacle.detail}")
        if self.make_seat:
            return self.make_seat(builder.runtime, program, self.config.limits, listener), program.identity
        await check_engine_settings(builder.runtime, program, self.config)
        seat = new_seat(builder.runtime, program, self.config.limits, self.echo, listener)
        return seat, program.identity
