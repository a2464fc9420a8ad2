"""Tournament formats, which decide who meets whom.

A format yields stages, and reads results only once a stage is complete. So its decisions cannot depend on
which worker was faster, and it can be run again to check a folder.
"""

import math
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import count
from statistics import fmean

from referee.inputs.errors import InputError
from referee.inputs.values import quote, suggest
from referee.match import dice
from referee.match.scheduled import BotId
from referee.stats.estimate import FEWEST_DEALS
from referee.store.store import Store
from referee.store.tournament_state import ScheduleOptions, TournamentState
from referee.tournament import pairings
from referee.tournament.duels import Duels
from referee.tournament.schedule import Scheduler, Table, scheduler_of
from referee.tournament.standings import PAYOFF_DIGITS
from referee.tournament.tabulate import tally_tables
from referee.tournament.tally import Tally

EXTRA_DEALS = 5

Stage = Iterable[Table]
"""The tables that can all be played at once. A stage may be iterated more than once."""


@dataclass
class Format(ABC):
    """The base class of the formats, which turn a list of bots into stages of tables."""

    options: ScheduleOptions
    scheduler: Scheduler
    bots: Sequence[BotId]
    placings: dict[str, float] = field(default_factory=dict)
    """The points that the format itself awards, by bot. They rank before the score or the rating."""

    @abstractmethod
    def most_table_deals(self) -> int:
        """The largest possible number of deals, counting a deal once for each table that plays it."""

    @abstractmethod
    def stages(self, store: Store) -> Iterator[Stage]: ...

    def last_deal(self) -> int:
        """The highest number that a deal can have."""
        return self.options.max_deals or self.options.deals

    def most_matches(self) -> int:
        return self.most_table_deals() * self.scheduler.matches_a_deal

    def _table(self, group: Iterable[int], deals: range) -> Table:
        return Table(tuple(self.bots[index] for index in group), deals)

    def _merits(self, store: Store, group: Sequence[int], deals: range) -> dict[int, Fraction | float]:
        """How well each bot of a table did in those deals."""
        table = self._table(group, deals)
        tally = tally_tables(store, self.scheduler, table.bots, [table])
        rows = {index: tally.rows[self.bots[index].name] for index in group}
        if self.options.decided_by == "payoff":
            return {index: round(row.mean_payoff, PAYOFF_DIGITS) for index, row in rows.items()}
        return {index: row.score for index, row in rows.items()}


class RoundRobin(Format):
    """The format in which every possible table plays, or a balanced sample if `tables` is set."""

    def most_table_deals(self) -> int:
        return self._count_groups() * (self.options.max_deals or self.options.deals)

    def stages(self, store: Store) -> Iterator[Stage]:
        """Yield one stage and, with an `interval_width`, further ones until the intervals are that narrow.

        Each further stage adds a quarter more deals.
        """
        options, done, deals = self.options, 0, self.options.deals
        tally = Tally(self.scheduler.config.rules, (bot.name for bot in self.bots))
        while done < deals:
            yield (stage := _Tables(self, range(done + 1, deals + 1)))
            done = deals
            if options.interval_width is not None and options.max_deals:
                tally.merge(tally_tables(store, self.scheduler, self.bots, stage))
                if deals < FEWEST_DEALS or self._widest_interval(tally) >= options.interval_width:
                    deals = min(deals + max(deals // 4, 5), options.max_deals)

    def _widest_interval(self, tally: Tally) -> float:
        """It leaves out the bots that sit at a table where nothing varies, whom more deals would not help."""
        if self.options.decided_by == "payoff":
            estimate_of = tally.mean_payoffs(adjusted=not self.options.all_meet_alike).of
        else:
            estimate_of = tally.ratings().of
        bots = [bot for bot, sample in enumerate(tally.samples()) if not sample.repeated]
        return 2 * max((estimate_of(bot).margin or 0 for bot in bots), default=0)

    def groups(self) -> Iterable[pairings.Group]:
        return pairings.groups(len(self.bots), self.scheduler.table_size, self.options.tables)

    def _count_groups(self) -> int:
        return pairings.count_groups(len(self.bots), self.scheduler.table_size, self.options.tables)


@dataclass(frozen=True)
class _Tables:
    """A stage whose tables are generated on demand, since there may be too many to hold in memory."""

    format: RoundRobin
    deals: range

    def __iter__(self) -> Iterator[Table]:
        return (self.format._table(group, self.deals) for group in self.format.groups())


class Gauntlet(RoundRobin):
    """The format in which each challenger meets every table of the other bots."""

    def groups(self) -> Iterable[pairings.Group]:
        challengers, others = self._split()
        for group in pairings.groups(len(others), self.scheduler.table_size - 1, self.options.tables):
            for challenger in challengers:
                yield (challenger, *(others[index] for index in group))

    def _count_groups(self) -> int:
        challengers, others = self._split()
        return len(challengers) * pairings.count_groups(
            len(others), self.scheduler.table_size - 1, self.options.tables
        )

    def _split(self) -> tuple[list[int], list[int]]:
        names = [bot.name for bot in self.bots]
        for name in self.options.challengers:
            if name not in names:
                raise InputError(
                    f"challengers: no bot named {quote(name)} is entered; {suggest(name, names)}"
                )
        challengers = [index for index, name in enumerate(names) if name in self.options.challengers] or [0]
        others = [index for index in range(len(names)) if index not in challengers]
        if len(others) < self.scheduler.table_size - 1:
            raise InputError(
                f"challengers: at least {self.scheduler.table_size - 1} of the bots must not be challengers"
            )
        return challengers, others


class Swiss(Format):
    """The format in which bots with similar points meet in each round.

    By wins, a round gives each bot its score at its table, from 0 to 1, and a bye gives a half. By payoff,
    it gives each its mean payoff, and a bye gives the mean of theirs.
    """

    def most_table_deals(self) -> int:
        return self._rounds * (len(self.bots) // self.scheduler.table_size) * self.options.deals

    def last_deal(self) -> int:
        return self._rounds * self.options.deals

    def stages(self, store: Store) -> Iterator[Stage]:
        size, everyone = self.scheduler.table_size, range(len(self.bots))
        points: dict[int, Fraction | float] = dict.fromkeys(everyone, Fraction(0))
        byes: Counter[int] = Counter()
        met: pairings.Meetings = Counter()
        for number in range(self._rounds):
            order = sorted(everyone, key=lambda index: -points[index])
            with_bye = sorted(order, key=lambda index: (byes[index], points[index], -index))[
                : len(order) % size
            ]
            groups = pairings.neighbours([index for index in order if index not in with_bye], size, met)
            deals = range(number * self.options.deals + 1, (number + 1) * self.options.deals + 1)
            yield [self._table(group, deals) for group in groups]
            earned: dict[int, Fraction | float] = {}
            for group in groups:
                earned |= self._merits(store, group, deals)
                met.update(pairings.pairs_in(group))
            is_by_wins = self.options.decided_by == "wins"
            earned |= dict.fromkeys(with_bye, Fraction(1, 2) if is_by_wins else fmean(earned.values()))
            byes.update(with_bye)
            points = {index: points[index] + earned[index] for index in everyone}
            if is_by_wins:
                self.placings = {self.bots[index].name: float(points[index]) for index in everyone}

    @property
    def _rounds(self) -> int:
        return self.options.rounds or min(math.ceil(math.log2(len(self.bots))) + 1, len(self.bots) - 1)


class Knockout(Format):
    """The format in which up to half of each table goes out in each round, until one table is left.

    Bots are seeded in the order in which they are listed.
    """

    def most_table_deals(self) -> int:
        return sum(tables for tables, _ in self._rounds()) * (self.options.deals + EXTRA_DEALS)

    def last_deal(self) -> int:
        return len(list(self._rounds())) * (self.options.deals + EXTRA_DEALS)

    def stages(self, store: Store) -> Iterator[Stage]:
        size, alive = self.scheduler.table_size, list(range(len(self.bots)))
        for number, (tables, losers) in enumerate(self._rounds()):
            playing = alive[-tables * size :]  # the best seeds have the byes
            rows = [
                playing[row * tables : (row + 1) * tables][:: -1 if row % 2 else 1] for row in range(size)
            ]
            first = number * (self.options.deals + EXTRA_DEALS) + 1
            due, deals = list(zip(*rows, strict=True)), range(first, first + self.options.deals)
            rankings = {}
            for extra in count():
                yield [self._table(group, deals) for group in due]
                for group in due[:]:
                    scores = self._merits(store, group, range(first, deals.stop))
                    order = rankings[group] = sorted(
                        group, key=lambda i: (-scores[i], self._tie_break(number, i))
                    )
                    if scores[order[-losers - 1]] != scores[order[-losers]]:
                        due.remove(group)
                if not due or extra == EXTRA_DEALS:
                    break
                deals = range(deals.stop, deals.stop + 1)
            final = len(alive) == size
            beaten = {index for order in rankings.values() for index in order[-losers:]}
            alive = [index for index in alive if index not in beaten]
            self.placings |= {self.bots[index].name: number + 1 for index in alive}
            if final:
                (order,) = rankings.values()
                self.placings |= {
                    self.bots[index].name: number + place for place, index in enumerate(reversed(order))
                }

    def _rounds(self) -> Iterator[tuple[int, int]]:
        """For each round, how many tables play and how many bots go out at each table."""
        size, left = self.scheduler.table_size, len(self.bots)
        half = math.ceil(size / 2)
        while left > size:
            surplus = left - size * 2 ** (((left - 1) // size).bit_length() - 1)
            tables = min(left // size, math.ceil(surplus / half))
            losers = min(half, surplus // tables)
            yield tables, losers
            left -= tables * losers
        yield 1, size - 1

    def _tie_break(self, number: int, index: int) -> int:
        """A random number, drawn from the seed, that breaks ties between bots in that round."""
        name = self.scheduler.name_in_draw(self.bots[index])
        return dice.draw(dice.deal_seed(self.scheduler.seed, 0), f"round {number} {name}", 1 << 64)


FORMATS: dict[str, type[Format]] = {
    "round-robin": RoundRobin,
    "gauntlet": Gauntlet,
    "swiss": Swiss,
    "knockout": Knockout,
}


def format_of(state: TournamentState) -> Format:
    return FORMATS[state.schedule.format](state.schedule, scheduler_of(state), state.bots)


def all_stages(state: TournamentState, tournament_format: Format, store: Store) -> Iterator[Stage]:
    """The stages of the format, and then those of the duels that decide the marks."""
    yield from tournament_format.stages(store)
    yield from Duels(state).stages(store)


def planned_matches(state: TournamentState) -> int:
    """The most matches that the format can have, and those that every duel begins with."""
    return format_of(state).most_matches() + Duels(state).fewest_matches
