"""From tables to the matches that they play, and to the blocks that workers take."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path

from referee.match import dice
from referee.match.fixture import Fixture, Terms
from referee.players.program import Program
from referee.tournament.seating import seating_cycle

BLOCK_DEALS = 500


@dataclass(frozen=True)
class Table:
    bots: tuple[Program, ...]
    deals: range


@dataclass(frozen=True)
class Block:
    """A worker's unit: one seating, many deals, fresh processes. So no process meets a deal twice."""

    programs: tuple[Program, ...]
    fixtures: tuple[Fixture, ...]
    secrets: tuple[Path, ...] = ()


@dataclass(frozen=True)
class Dealer:
    terms: Terms
    seed: str
    mixed_partners: bool = False

    @property
    def table_size(self) -> int:
        return self.terms.rules.seats if self.mixed_partners else max(self.terms.rules.sides)

    @property
    def matches_a_deal(self) -> int:
        return len(seating_cycle(self.table_size)[0])

    def fixtures(self, table: Table) -> Iterator[Fixture]:
        """In schedule order: deal by deal, each in its seatings."""
        cycle = self._cycle(table)
        for deal in table.deals:
            for programs in cycle[(deal - 1) % len(cycle)]:
                yield self._fixture(deal, programs)

    def blocks(self, table: Table, is_played: Callable[[bytes], bool], most_deals: int) -> Iterator[Block]:
        cycle = self._cycle(table)
        stretch = most_deals * len(cycle)
        for first in range(0, len(table.deals), stretch):
            for offset in range(min(len(cycle), len(table.deals) - first)):
                deals = table.deals[first + offset : first + stretch : len(cycle)]
                for programs in cycle[(deals[0] - 1) % len(cycle)]:
                    fixtures = (self._fixture(deal, programs) for deal in deals)
                    if missing := tuple(fixture for fixture in fixtures if not is_played(fixture.key)):
                        yield Block(programs, missing)

    def _cycle(self, table: Table) -> list[list[tuple[Program, ...]]]:
        # By name, so that the order of the bots in the file changes no match.
        bots = sorted(table.bots, key=lambda bot: bot.identity)
        return [
            [self.terms.rules.seated([bots[index] for index in seating]) for seating in deal]
            for deal in seating_cycle(len(bots))
        ]

    def _fixture(self, deal: int, programs: tuple[Program, ...]) -> Fixture:
        return Fixture(
            self.terms, deal, dice.deal_seed(self.seed, deal), tuple(bot.identity for bot in programs)
        )


def round_robin(bots: Sequence[Program], size: int, deals: int) -> Iterator[Table]:
    return (Table(table, range(1, deals + 1)) for table in combinations(bots, size))
