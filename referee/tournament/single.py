"""One match on its own, played in this process."""

from collections.abc import Sequence

from referee.match import dice
from referee.match.fixture import Fixture, Terms
from referee.match.record import Record
from referee.players.build import build
from referee.players.conductor import play_match, seated
from referee.players.host import Host
from referee.players.process_seat import ProcessSeat
from referee.players.sources import Source


async def play_single(terms: Terms, sources: Sequence[Source], seed: str, in_order: bool) -> Record:
    """It is deal 1 of the seed."""
    sources = terms.rules.seated(sources)
    deal_seed = dice.deal_seed(seed, 1)
    first = 0 if in_order else terms.rules.first_player(lambda name: dice.roll(deal_seed, name))
    async with Host() as host:
        programs = [await build(source, host) for source in (*sources[first:], *sources[:first])]
        fixture = Fixture(terms, 1, deal_seed, tuple(program.identity for program in programs))
        async with seated([ProcessSeat(host, program) for program in programs]) as seats:
            return await play_match(fixture, seats)
