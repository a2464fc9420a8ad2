"""The schedule: the matches that each table plays, and the blocks in which workers take them."""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache
from itertools import permutations

from referee.inputs.errors import InputError
from referee.match import dice
from referee.match.config import MatchConfig
from referee.match.scheduled import BotId, ScheduledMatch
from referee.store.tournament_state import SELF_PLAY, SeatedDeal, TournamentState

FIRST_DUEL_DEAL = 10_000_001
"""The deals of the duels for marks are numbered from here, far above those of any format."""
_MOST_FOR_ALL_SEATINGS = 7

Seating = tuple[int, ...]
"""For each place, the index of the table's bot that takes it."""


@dataclass(frozen=True)
class Table:
    """Some bots that play each other, and the deals that they play."""

    bots: tuple[BotId, ...]
    deals: range


@dataclass(frozen=True)
class Scheduler:
    """The generator of a table's matches, which are each of its deals in each seating."""

    config: MatchConfig
    seed: str
    mixed_partners: bool = False
    all_seatings: bool = False
    starts: tuple[MatchConfig, ...] = ()
    """If there are any, the deals take these configs in turn."""
    earlier_seeds: Mapping[SeatedDeal, str] = field(default_factory=dict)
    """The matches that have another seed than `seed`."""
    self_play: bool = False
    """Whether each of a table's bots plays alone, with a copy of itself in every seat."""
    drawn_as: Mapping[str, str] = field(default_factory=dict)

    def name_in_draw(self, bot: BotId) -> str:
        """A bot that is renamed keeps its place in the schedule."""
        return self.drawn_as.get(bot.name, bot.name)

    @property
    def table_size(self) -> int:
        if self.self_play:
            return 2
        return self.config.rules.seats if self.mixed_partners else max(self.config.rules.sides)

    @property
    def matches_a_deal(self) -> int:
        return len(seating_cycle(self.table_size, self.all_seatings)[0])

    def opening(self, deal: int) -> str:
        """A text that is the same for two deals only if they begin at the same position."""
        return self.config_of(deal).digest.hex() if self.starts else ""

    def matches(self, table: Table) -> Iterator[ScheduledMatch]:
        """The table's matches in schedule order: deal by deal, and within a deal seating by seating."""
        cycle = self._cycle(table)
        for deal in table.deals:
            for bots in cycle[(deal - 1) % len(cycle)]:
                yield self._scheduled_match(deal, bots)

    def blocks(
        self, table: Table, is_due: Callable[[bytes], bool], most_deals: int
    ) -> Iterator[tuple[ScheduledMatch, ...]]:
        """The table's matches that are still due, in blocks that each have one seating and many deals.

        Each block gets fresh bot processes, so no process sees the same deal twice.
        """
        cycle = self._cycle(table)
        stretch = most_deals * len(cycle)
        for first in range(0, len(table.deals), stretch):
            for offset in range(min(len(cycle), len(table.deals) - first)):
                deals = table.deals[first + offset : first + stretch : len(cycle)]
                for bots in cycle[(deals[0] - 1) % len(cycle)]:
                    matches = (self._scheduled_match(deal, bots) for deal in deals)
                    if due := tuple(scheduled for scheduled in matches if is_due(scheduled.key)):
                        yield due

    def _cycle(self, table: Table) -> list[list[tuple[BotId, ...]]]:
        if self.self_play:
            return [[(bot,) * self.config.rules.seats for bot in table.bots]]
        # The bots are sorted by name, so that their order in the file changes no match.
        # Two bots need no sorting, since they play each deal in both orders.
        bots = table.bots if len(table.bots) == 2 else sorted(table.bots, key=self.name_in_draw)
        has_copies = len(set(bots)) < len(bots)  # then the other seatings only repeat the rotations
        return [
            [self.config.rules.seated([bots[index] for index in seating]) for seating in deal]
            for deal in seating_cycle(len(bots), self.all_seatings and not has_copies)
        ]

    def config_of(self, deal: int) -> MatchConfig:
        if not self.starts:
            return self.config
        earlier_deals = deal - (FIRST_DUEL_DEAL if deal >= FIRST_DUEL_DEAL else 1)
        return self.starts[earlier_deals % len(self.starts)]

    def _scheduled_match(self, deal: int, bots: tuple[BotId, ...]) -> ScheduledMatch:
        seed = self.seed
        if self.earlier_seeds:
            seed = self.earlier_seeds.get((tuple(bot.name for bot in bots), deal), seed)
        return ScheduledMatch(self.config_of(deal), deal, dice.deal_seed(seed, deal), bots)


def scheduler_of(state: TournamentState) -> Scheduler:
    options = state.schedule
    return Scheduler(
        state.config,
        state.seed.value,
        options.partners == "mixed",
        options.seatings == "all",
        state.starts,
        state.seed.earlier,
        options.partners == SELF_PLAY,
        state.drawn_as,
    )


@cache
def seating_cycle(size: int, all_seatings: bool) -> tuple[tuple[Seating, ...], ...]:
    """The seatings of deal 1, of deal 2 and so on, until they repeat.

    A deal is played in every rotation of one order around the table, so each bot has each seat's dice once.
    The order changes from deal to deal, so that over a cycle each bot sits left of each other equally often.
    """
    if all_seatings:
        if size > _MOST_FOR_ALL_SEATINGS:
            raise InputError(
                f'seatings: "all" would be {math.factorial(size):,} matches a deal at a table of {size}; '
                'use "rotations"'
            )
        return (tuple(permutations(range(size))),)
    return tuple(tuple(order[turn:] + order[:turn] for turn in range(size)) for order in _orders(size))


def _orders(size: int) -> list[Seating]:
    """Orders around the table in which, taken together, each player sits left of each other equally often."""
    if size == 4:  # no three orders of four can do that, so it takes all six
        ways = [rest for rest in permutations((1, 2, 3)) if rest[0] < rest[2]]
        return [order for rest in ways for order in ((0, *rest), (0, *rest[::-1]))]
    if all(size % divisor for divisor in range(2, size)):
        # With a prime size, stepping round the table by any stride visits every player.
        strides = sorted(range(1, size), key=lambda stride: min(stride, size - stride))
        return [tuple(place * stride % size for place in range(size)) for stride in strides]
    # The last player stays put. The others zigzag (0, 1, -1, 2, -2 …), which makes neighbours of players at
    # every distance. Shifting that by each amount, in both directions, gives every pair twice.
    others = size - 1
    zigzag = [(place + 1) // 2 if place % 2 else -(place // 2) for place in range(others)]
    shifted = [[(player + shift) % others for player in zigzag] for shift in range(others)]
    return [(others, *order) for rest in shifted for order in (rest, rest[::-1])]
