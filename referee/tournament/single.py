"""One match on its own, played in this process."""

from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from functools import partial
from typing import TextIO

from referee.match import dice
from referee.match.fixture import Fixture, Identity, Terms
from referee.match.record import Record
from referee.players.building.build import Builder, origins
from referee.players.building.sources import Source
from referee.players.conductor import Conductor, seated
from referee.players.host import Host
from referee.players.other_seats import ManualSeat
from referee.players.process_seat import ProcessSeat
from referee.players.seat import Seat
from referee.players.traffic import Traffic

MANUAL = "manual"


@dataclass(frozen=True)
class Table:
    """Its players are sources, with None for a bot that is started by hand."""

    terms: Terms
    invite: Callable[[int, str, str], None]
    """Is given a manual seat's number, address and token."""
    traffic: TextIO | None = None
    echo: Callable[[str], None] | None = None

    async def play(self, players: Sequence[Source | None], seed: str, in_order: bool) -> Record:
        """It is deal 1 of the seed."""
        rules, deal_seed = self.terms.rules, dice.deal_seed(seed, 1)
        first = 0 if in_order else rules.first_player(lambda name: dice.roll(deal_seed, name))
        players = rules.seated(players)
        async with self.seats(dict(enumerate((*players[first:], *players[:first]), 1))) as (
            host,
            seats,
            bots,
        ):
            fixture = Fixture(self.terms, 1, deal_seed, bots)
            return await Conductor(fixture, seats, host.containment(self.terms.limits)).play(last=True)

    @asynccontextmanager
    async def seats(
        self, players: Mapping[int, Source | None]
    ) -> AsyncIterator[tuple[Host, Sequence[Seat], tuple[Identity, ...]]]:
        traffic = self.traffic and Traffic(self.traffic)
        async with Host(origins(filter(None, players.values()))) as host:
            seats, bots = [], []
            for number, source in players.items():
                seat: Seat
                if source is None:
                    seat, bot = ManualSeat(host, partial(self.invite, number)), Identity(MANUAL, MANUAL)
                else:
                    program = await Builder(host, self.terms.limits).build(source)
                    seat, bot = ProcessSeat(host, program, self.terms.limits, self.echo), program.identity
                seat.tap = traffic.tap(number) if traffic else None
                seats.append(seat)
                bots.append(bot)
            async with seated(seats):
                yield host, seats, tuple(bots)
