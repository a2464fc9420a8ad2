"""The one set of totals that every table, rating and verdict is read from."""

import bisect
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import combinations
from statistics import fmean

from pydantic import TypeAdapter

from referee.game.contract import Json, Rules
from referee.match.record import Result
from referee.stats.deal_sums import Contests, DealSums
from referee.stats.estimate import Estimate
from referee.stats.payoffs import MeanPayoffs, can_adjust, fit_adjusted_means, fit_plain_means
from referee.stats.ratings import Ratings, role_strengths
from referee.stats.repeats import Sample
from referee.tournament.bot_totals import TIME_STEPS_MS, BotTotals, Encounters
from referee.tournament.variety import TableHistory, Variety

LuckOfMatch = Callable[[Result], Sequence[float]]
"""A function that gives the luck in each of a match's `role_points`."""

_WINS, _PAYOFFS, _POINTS, _POINTS_LESS_LUCK = "wins", "payoffs", "points", "points less luck"


class Tally:
    """What some whole deals add up to. The tallies of different deals can be merged."""

    def __init__(self, rules: Rules, bots: Iterable[str]) -> None:
        self.rules = rules
        self.rows = {bot: BotTotals() for bot in sorted(bots)}
        self.numbers = {bot: number for number, bot in enumerate(self.rows)}
        """What the statistics call each bot."""
        self.counts = MatchCounts()
        self.variety = Variety()
        self._contests = _contests_of(rules)
        self._sums = {name: DealSums(len(self.rows), own) for name, own in self._contests.items()}
        sides = rules.sides
        self._opponents = [[other for other, side in enumerate(sides) if side != own] for own in sides]

    def add_deal(self, results: Sequence[Result], opening: str = "", luck: LuckOfMatch | None = None) -> None:
        """Add all the matches of one deal, at every table. `opening` tells its first position from others."""
        for result in results:
            self._add_match(result)
        self.variety.add_deal(results, opening)
        for bot in {bot for result in results for bot in result.bots}:
            self.rows[bot].deals += 1
        # A match that all lost says nothing of who wins.
        self._add_scores(_WINS, [result for result in results if not result.is_lost_by_all], self._wins)
        if self.rules.payoffs:
            self._add_payoffs(results)
        if self.rules.roles:
            # The referee played on for a seat that withdrew, which shows nobody's strength.
            played_out = [result for result in results if not result.withdrawn]
            self._add_scores(_POINTS, played_out, self._points)
            if luck:
                self._add_scores(_POINTS_LESS_LUCK, played_out, lambda result: self._points(result, luck))

    def merge(self, other: "Tally") -> None:
        """Add the tally of other deals, between some of these bots."""
        self.counts.merge(other.counts)
        self.variety.merge(other.variety.tables.values())
        for bot, row in other.rows.items():
            self.rows[bot].merge(row)
        for name, sums in self._sums.items():
            sums.merge(other._sums[name], [self.numbers[bot] for bot in other.rows])

    def samples(self) -> list[Sample]:
        return self.variety.samples({bot: row.deals for bot, row in self.rows.items()})

    def ratings(self) -> Ratings:
        # With this weight for each two opponents, a match counts as one game for each seat.
        weight = self.rules.seats / (2 * len(self._contests[_WINS].seats))
        return Ratings(self._sums[_WINS].totals(), self.samples(), weight)

    def mean_payoffs(self, *, adjusted: bool = False) -> MeanPayoffs:
        """With `adjusted`, they allow for who met whom. One that cannot be told gets no interval."""
        assert self.rules.payoffs is not None
        totals, bots, samples = self._sums[_PAYOFFS].totals(), len(self.rows), self.samples()
        if adjusted:
            is_known = can_adjust(totals, bots, self.rules.is_constant_sum)
            samples = [own if known else Sample() for own, known in zip(samples, is_known, strict=True)]
        fitted = (fit_adjusted_means if adjusted else fit_plain_means)(totals, bots)
        by_deal = [row.payoff_by_deal for row in self.rows.values()]
        return MeanPayoffs(fitted, samples, by_deal, (self.rules.payoffs.lowest, self.rules.payoffs.highest))

    def strengths(self, *, less_luck: bool = False) -> list[dict[str, Estimate]]:
        """Each bot's strength in each of the game's roles."""
        if not self.rules.roles:
            return [{} for _ in self.rows]
        totals = self._sums[_POINTS_LESS_LUCK if less_luck else _POINTS].totals()
        return [
            dict(zip(self.rules.roles, own, strict=True)) for own in role_strengths(totals, self.samples())
        ]

    def to_json(self) -> Json:
        """For a cache. It is not a stored format."""
        parts = self.counts, self.rows, list(self.variety.tables.values())
        sums = {name: sums.to_json() for name, sums in self._sums.items()}
        return {"parts": _parts_adapter().dump_python(parts, mode="json"), "sums": sums}

    @classmethod
    def from_json(cls, rules: Rules, data: Json) -> "Tally":
        counts, rows, tables = _parts_adapter().validate_python(data["parts"])
        tally = cls(rules, rows)
        tally.counts, tally.rows, tally.variety = counts, rows, Variety(tables)
        for name, sums in tally._sums.items():
            sums.load_json(data["sums"][name])
        return tally

    def _add_match(self, result: Result) -> None:
        self.counts.add(result)
        self.counts.last_deal = max(self.counts.last_deal, result.deal)
        bots, tallies = result.bots, {} if result.lacks_details else self.rules.tallies(result.details)
        longest_ms: dict[str, float] = {}
        for index, (bot, thinking) in enumerate(zip(bots, result.thinking, strict=True)):
            row = self.rows[bot]
            row.decisions += thinking.decisions
            row.thinking_ms += thinking.total_ms
            if bot not in longest_ms:  # a bot that partners a copy of itself has played one match
                self._add_seat(row, result, index)
                for tally, values in tallies.items():
                    row.totals[tally] += values[index]
            longest_ms[bot] = max(longest_ms.get(bot, 0.0), thinking.longest_ms)
        for bot, ms in longest_ms.items():
            row = self.rows[bot]
            row.longest_ms = max(row.longest_ms, ms)
            row.longest_answers[bisect.bisect(TIME_STEPS_MS, ms)] += 1
        for index, usage in enumerate(result.usage):
            self.rows[bots[index]].add_usage(usage)
        for fault in result.faults:
            self.rows[bots[fault.seat - 1]].faults[fault.reason.value] += 1

    def _add_seat(self, row: BotTotals, result: Result, index: int) -> None:
        own, is_lost_by_all = result.ranks[index], result.is_lost_by_all
        payoff = result.payoff_of(result.bots[index]) if result.payoffs else 0.0
        opponents = {result.bots[other]: result.ranks[other] for other in self._opponents[index]}
        row.matches += 1
        row.payoff += payoff
        row.lost_by_all += is_lost_by_all
        row.wins += own < min(opponents.values())
        in_seat = row.by_seat.setdefault(index + 1, Encounters())
        for opponent, rank in opponents.items():
            for encounters in in_seat, row.against.setdefault(opponent, Encounters()):
                encounters.payoff += payoff
                if own < rank:
                    encounters.above += 1
                elif own == rank and not is_lost_by_all:
                    encounters.level += 1
                else:
                    encounters.below += 1

    def _add_payoffs(self, results: Sequence[Result]) -> None:
        self._add_scores(_PAYOFFS, results, lambda result: map(result.payoff_of, result.bots))
        by_bot: defaultdict[str, list[float]] = defaultdict(list)
        for result in results:
            for bot in set(result.bots):
                by_bot[bot].append(result.payoff_of(bot))
        for bot, payoffs in by_bot.items():
            self.rows[bot].payoff_by_deal.add(fmean(payoffs))

    def _add_scores(
        self, name: str, results: Sequence[Result], scores_of: Callable[[Result], Iterable[float]]
    ) -> None:
        seatings = tuple(tuple(map(self.numbers.__getitem__, result.bots)) for result in results)
        self._sums[name].add(seatings, [score for result in results for score in scores_of(result)])

    def _wins(self, result: Result) -> list[float]:
        ranks = result.ranks
        return [
            0.5 if ranks[one] == ranks[other] else ranks[one] < ranks[other]
            for one, other in self._contests[_WINS].seats
        ]

    def _points(self, result: Result, luck: LuckOfMatch | None = None) -> Sequence[float]:
        points = self.rules.role_points(result.details)
        return [own - lucky for own, lucky in zip(points, luck(result), strict=True)] if luck else points


@dataclass
class MatchCounts:
    """How many matches a tally has."""

    matches: int = 0
    unsandboxed: int = 0
    stalled: int = 0
    last_deal: int = 0
    endings: Counter[str] = field(default_factory=Counter)

    def add(self, result: Result) -> None:
        self.matches += 1
        self.unsandboxed += result.was_unsandboxed
        self.stalled += result.was_stalled
        self.endings[result.ending] += 1

    def merge(self, other: "MatchCounts") -> None:
        self.matches += other.matches
        self.unsandboxed += other.unsandboxed
        self.stalled += other.stalled
        self.last_deal = max(self.last_deal, other.last_deal)
        self.endings.update(other.endings)


def by_deal(results: Iterable[Result]) -> list[list[Result]]:
    """A few results in any order, grouped for `Tally.add_deal`."""
    deals: defaultdict[int, list[Result]] = defaultdict(list)
    for result in results:
        deals[result.deal].append(result)
    return list(deals.values())


def _contests_of(rules: Rules) -> dict[str, Contests]:
    sides, seats = rules.sides, range(rules.seats)
    contests = {_WINS: Contests([(a, b) for a, b in combinations(seats, 2) if sides[a] != sides[b]])}
    if rules.payoffs:
        first_seats = [sides.index(side) for side in sorted(set(sides))]
        rows = [(seat, *(other for other in first_seats if sides[other] != sides[seat])) for seat in seats]
        contests[_PAYOFFS] = Contests(rows, roles=2)
    if rules.roles:
        points = Contests([(scorer - 1, conceder - 1) for scorer, conceder in rules.role_pairs], roles=2)
        contests |= {_POINTS: points, _POINTS_LESS_LUCK: points}
    return contests


@cache
def _parts_adapter() -> TypeAdapter[tuple[MatchCounts, dict[str, BotTotals], list[TableHistory]]]:
    return TypeAdapter(tuple[MatchCounts, dict[str, BotTotals], list[TableHistory]])
