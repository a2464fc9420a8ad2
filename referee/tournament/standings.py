"""The table: each bot's score, rating and record, the rule book's totals and its titles."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from referee.game.contract import Rules
from referee.match.record import Result
from referee.stats.ratings import Estimate, RatingData, RatingSource

_ABOVE, _LEVEL, _BELOW = range(3)
_UNRATED = Estimate(0.0, None)


@dataclass
class Standing:
    """One bot's running totals, and its place once the table has been made."""

    bot: str
    matches: int = 0
    lost_by_all: int = 0
    """Matches in which every seat forfeited together."""
    wins: int = 0
    """Matches in which it outranked every opponent."""
    against: defaultdict[str, list[int]] = field(default_factory=lambda: defaultdict(lambda: [0, 0, 0]))
    """How often it ranked above, with and below each opponent."""
    by_seat: defaultdict[int, list[int]] = field(default_factory=lambda: defaultdict(lambda: [0, 0, 0]))
    """The same, over all opponents, for each seat that it took."""
    faults: Counter[str] = field(default_factory=Counter)
    totals: Counter[str] = field(default_factory=Counter)
    decisions: int = 0
    thinking_ms: float = 0.0
    longest_ms: float = 0.0
    rank: int = 1
    rating: Estimate = _UNRATED
    roles: dict[str, Estimate] = field(default_factory=dict)
    separated: bool | None = None
    """Whether its rating is really above that of the next in the table; None for the last."""

    @property
    def score(self) -> Fraction:
        """The mean share of opponents outranked, a tie counting half."""
        above, level, below = (sum(counts[kind] for counts in self.by_seat.values()) for kind in range(3))
        return Fraction(2 * above + level, 2 * (above + level + below) or 1)


def role_points(result: Result, rules: Rules) -> Sequence[float]:
    """After a forfeit they are NaN: the referee played on for that seat, which shows nobody's strength."""
    points = rules.role_points(result.details)
    return [math.nan] * len(points) if result.forfeits else points


class Scoreboard:
    """Adds up results, in any order, into the standings."""

    def __init__(self, rules: Rules, bots: Sequence[str], *, precise: bool = False) -> None:
        self.rows = {bot: Standing(bot) for bot in bots}
        self.rating_data = RatingData(len(bots), rules.sides, precise=precise)
        self.matches = self.unsandboxed_matches = self.stalled_matches = self.last_deal = 0
        self._rules = rules
        self._numbers = {bot: number for number, bot in enumerate(bots)}
        sides = rules.sides
        self._opponents = [[other for other, side in enumerate(sides) if side != own] for own in sides]

    def add_all(self, results: Iterable[Result]) -> None:
        for result in results:
            self.add(result)

    def add(self, result: Result) -> None:
        bots, ranks, tallies = result.bots, result.ranks, self._rules.tallies(result.details)
        self.matches += 1
        if result.was_unsandboxed:
            self.unsandboxed_matches += 1
        if result.was_stalled:
            self.stalled_matches += 1
        is_lost_by_all = result.is_lost_by_all
        self.last_deal = max(self.last_deal, result.deal)
        for index, bot in enumerate(bots):
            row, own, thinking = self.rows[bot], ranks[index], result.thinking[index]
            row.decisions += thinking.decisions
            row.thinking_ms += thinking.total_ms
            row.longest_ms = max(row.longest_ms, thinking.longest_ms)
            if bots.index(bot) < index:
                continue  # a bot that partners a copy of itself has played one match
            row.matches += 1
            if is_lost_by_all:
                row.lost_by_all += 1
            opponents = {bots[other]: ranks[other] for other in self._opponents[index]}
            if own < min(opponents.values()):
                row.wins += 1
            for opponent, rank in opponents.items():
                kind = _ABOVE if own < rank else _LEVEL if own == rank and not is_lost_by_all else _BELOW
                row.against[opponent][kind] += 1
                row.by_seat[index + 1][kind] += 1
            for tally, values in tallies.items():
                row.totals[tally] += values[index]
        for fault in result.faults:
            self.rows[bots[fault.seat - 1]].faults[fault.reason.value] += 1
        if is_lost_by_all:
            return  # it says nothing of who is stronger
        grid = role_points(result, self._rules)
        self.rating_data.add(
            result.deal, result.history_hash, [self._numbers[bot] for bot in bots], ranks, grid
        )

    def table(
        self, by_rating: bool, placings: Mapping[str, float], source: RatingSource | None = None
    ) -> list[Standing]:
        """The ratings are from `source` if there is one, and otherwise from the results that were added."""
        source = source or self.rating_data
        ratings = source.ratings()
        roles = source.roles(self._rules.role_pairs) if self._rules.roles else None
        for bot, number in self._numbers.items():
            self.rows[bot].rating = ratings.of(number)
            self.rows[bot].roles = dict(zip(self._rules.roles, roles[number], strict=True)) if roles else {}
        merits: dict[str, Any] = {
            bot: (placings.get(bot, 0), bool(row.matches), row.rating.value if by_rating else row.score)
            for bot, row in self.rows.items()
        }
        table = sorted(
            sorted(self.rows.values(), key=lambda row: row.bot), key=lambda row: merits[row.bot], reverse=True
        )
        for place, row in enumerate(table):
            above = table[place - 1]
            row.rank = above.rank if place and merits[above.bot] == merits[row.bot] else place + 1
            row.separated = None
            if place:
                above.separated = ratings.separated(self._numbers[above.bot], self._numbers[row.bot])
        return table

    def titles(self) -> dict[str, list[str]]:
        """Each title's holders. It goes by the match, so the number of matches played decides nothing."""
        means = {
            bot: {tally: Fraction(total, row.matches) for tally, total in row.totals.items()}
            for bot, row in sorted(self.rows.items())
            if row.matches > row.lost_by_all
        }
        titles = {}
        for title in self._rules.titles:
            ranks = title.ranks(list(means.values()), forfeits={})
            titles[title.name] = [bot for bot, rank in zip(means, ranks, strict=True) if rank == 1]
        return titles
