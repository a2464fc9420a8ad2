"""One match on its own, played in this process."""

from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import NamedTuple, TextIO

from referee.match import dice
from referee.match.fixture import Fixture, Identity, Terms
from referee.match.match import Match
from referee.match.record import Record
from referee.players.building.build import Builder, origins
from referee.players.building.sources import Source
from referee.players.conductor import Conductor, seated
from referee.players.host import Host
from referee.players.process_seat import ProcessSeat
from referee.players.seat import Seat
from referee.players.traffic import Traffic


class Guest(NamedTuple):
    """A player whom the referee does not start."""

    name: str
    take_seat: Callable[[Host, int], Seat]


Player = Source | Guest


@dataclass(frozen=True)
class Single:
    terms: Terms
    traffic: TextIO | None = None
    echo: Callable[[str], None] | None = None
    on_start: Callable[[Match], None] = lambda match: None

    async def play(self, players: Sequence[Player], seed: str, in_order: bool) -> Record:
        """It is deal 1 of the seed."""
        rules, deal_seed = self.terms.rules, dice.deal_seed(seed, 1)
        first = 0 if in_order else rules.first_player(lambda name: dice.roll(deal_seed, name))
        players = rules.seated(players)
        async with self.seats(dict(enumerate((*players[first:], *players[:first]), 1))) as (
            host,
            seats,
            bots,
        ):
            conductor = Conductor(
                Fixture(self.terms, 1, deal_seed, bots), seats, host.containment(self.terms.limits)
            )
            self.on_start(conductor.match)
            return await conductor.play(last=True)

    @asynccontextmanager
    async def seats(
        self, players: Mapping[int, Player]
    ) -> AsyncIterator[tuple[Host, Sequence[Seat], tuple[Identity, ...]]]:
        traffic = self.traffic and Traffic(self.traffic)
        async with Host(origins(player for player in players.values() if isinstance(player, Source))) as host:
            seats, bots = [], []
            for number, player in players.items():
                if isinstance(player, Guest):
                    seat, bot = player.take_seat(host, number), Identity(player.name, "guest")
                else:
                    program = await Builder(host, self.terms.limits).build(player)
                    seat, bot = ProcessSeat(host, program, self.terms.limits, self.echo), program.identity
                seat.tap = traffic.tap(number) if traffic else None
                seats.append(seat)
                bots.append(bot)
            async with seated(seats):
                yield host, seats, tuple(bots)
