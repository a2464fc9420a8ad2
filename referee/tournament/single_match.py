"""One match on its own, played in this process."""

from collections.abc import AsyncIterator, Callable, Iterable, Mapping, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple, TextIO

from referee.build.sources import Source, named_source
from referee.game.contract import Json
from referee.game.registry import find_game
from referee.inputs.errors import InputError, Problems, located
from referee.inputs.values import fold
from referee.match import dice
from referee.match.config import MatchConfig
from referee.match.faults import FaultCode
from referee.match.record import Record
from referee.match.scheduled import BotId, ScheduledMatch
from referee.runtime.bot_runtime import BotRuntime
from referee.runtime.builder import open_builder
from referee.runtime.match_runner import MatchRunner, stopping
from referee.runtime.seats.manual_seat import ManualSeat
from referee.runtime.seats.process_seat import ProcessSeat
from referee.runtime.seats.seat import MessageListener, Seat
from referee.runtime.seats.traffic_log import TrafficLog
from referee.runtime.start_check import why_it_cannot_be_run
from referee.tournament.match_settings import read_match_config

MANUAL = "manual"
"""The name of the seat for a gRPC bot that its author starts by hand."""

_DAY_MS = 86_400_000


class ExternalPlayer(NamedTuple):
    """A player that the referee does not start, such as a person or a bot in a debugger."""

    name: str
    make_seat: Callable[[BotRuntime, int, MessageListener | None], Seat]


Player = Source | ExternalPlayer


def find_players(bots: Iterable[str], game: str, notify: Callable[[str], None]) -> list[Player]:
    """The players that a user has named. `notify` is told how to connect a manual one."""
    manual = ExternalPlayer(
        MANUAL, lambda runtime, number, listener: ManualSeat(runtime, number, notify, listener)
    )
    with located("game: "):
        game = find_game(game).name
    problems = Problems()
    players: list[Player] = []
    for typed in bots:
        with problems.at(""):
            player = manual if fold(typed) == MANUAL else named_source(typed, game)
            if isinstance(player, Source):
                player.check_plays(game)
                player.warn_of_hidden_differences(notify)
            players.append(player)
    problems.raise_any()
    return players


def config_for_players(game: str, players: Sequence[Player], keys: Mapping[str, Any]) -> MatchConfig:
    """The match config for these players, who may be one for each seat or one for each side.

    With a manual player, the clock is off by default.
    """
    if any(isinstance(player, ExternalPlayer) for player in players):
        keys = {**keys, "clock": {"move_ms": _DAY_MS, "start_ms": _DAY_MS, **keys.get("clock", {})}}
    config = read_match_config(game, None, keys)
    if len(players) == max(config.rules.sides):
        return config
    return read_match_config(game, len(players), keys)


def configs_from(
    typed: str, game: str, players: Sequence[Player], keys: Mapping[str, Any], notify: Callable[[str], None]
) -> list[MatchConfig]:
    """The config of a match from each position that `typed` names, if it suits these players."""
    from referee.tournament.starts import read_starts, starts_that_fit  # most matches need no stored one

    with located("--from: "):
        starts = read_starts(typed, keys.get("options", {}), notify)
    number = len(players)
    starts = starts_that_fit(
        starts, game, lambda rules: number in (rules.seats, max(rules.sides)), f"for {number} players", notify
    )
    settings = config_for_players(game, players, {**keys, "options": starts[0].rules.options})
    return [start.config(settings) for start in starts]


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

    async def play(self, players: Sequence[Player], seed: str, in_order: bool) -> Record:
        async with self.runner(players, seed, in_order) as (runner, _):
            return await runner.play(last=True)

    @asynccontextmanager
    async def runner(
        self, players: Sequence[Player], seed: str, in_order: bool
    ) -> AsyncIterator[tuple[MatchRunner, Sequence[Seat]]]:
        """The match on deal 1 of the seed, ready to play. One from a given position has no seating roll."""
        rules, deal_seed = self.config.rules, dice.deal_seed(seed, 1)
        first = (
            0 if in_order or self.config.start else rules.first_player(partial(dice.draw_outcome, deal_seed))
        )
        players = rules.seated(players)
        async with self.seat(dict(enumerate((*players[first:], *players[:first]), 1))) as seated:
            scheduled = ScheduledMatch(self.config, 1, deal_seed, seated.bots)
            yield MatchRunner(scheduled, seated.seats, seated.containment), seated.seats

    @asynccontextmanager
    async def seat(self, players: Mapping[int, Player]) -> AsyncIterator[Seated]:
        """Gives each player the seat of that number, and stops them all on the way out."""
        traffic, limits = self.traffic and TrafficLog(self.traffic), self.config.limits
        sources = [player for player in players.values() if isinstance(player, Source)]
        async with open_builder(sources, limits) as builder:
            runtime = builder.runtime
            seats, bots = [], []
            for number, player in players.items():
                listener = traffic.listener(number) if traffic else None
                if isinstance(player, ExternalPlayer):
                    seats.append(player.make_seat(runtime, number, listener))
                    bots.append(BotId(player.name, "guest"))
                else:
                    program = await builder.build(player)
                    if (
                        violation := why_it_cannot_be_run(program)
                    ) and violation.code == FaultCode.PROGRAM_NOT_INSTALLED:
                        raise InputError(f"{player.name} cannot start: {violation.detail}")
                    seats.append(ProcessSeat(runtime, program, limits, self.echo, listener))
                    bots.append(program.identity)
            async with stopping(seats):
                yield Seated(seats, tuple(bots), runtime.containment(limits))
