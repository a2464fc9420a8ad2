"""The table: each bot's score, the rule book's totals and its titles."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from fractions import Fraction

from referee.games.contract import Rules
from referee.games.ranking import rank
from referee.match.record import Result


@dataclass
class Standing:
    bot: str
    rank: int = 1
    matches: int = 0
    half_points: int = 0
    """Two for each opponent outranked, one for each tied."""
    opponents: int = 0
    wins: int = 0
    """Matches in which it outranked every opponent."""
    faults: int = 0
    totals: Counter[str] = field(default_factory=Counter)

    @property
    def score(self) -> Fraction:
        return Fraction(self.half_points, 2 * self.opponents or 1)


@dataclass(frozen=True)
class Standings:
    rows: list[Standing]
    titles: dict[str, list[str]]
    """Each title's holders: several if they are tied."""


def compute_standings(rules: Rules, bots: list[str], results: Iterable[Result]) -> Standings:
    rows = {bot: Standing(bot) for bot in bots}
    for result in results:
        _count(rules, result, rows)
    table = sorted(rows.values(), key=lambda row: (-row.score, not row.matches, row.bot))
    for row, place in zip(table, rank([(row.score, bool(row.matches)) for row in table]), strict=True):
        row.rank = place
    titles = {}
    for title in rules.titles:
        # By the match, so that the number of matches played decides nothing.
        merits = {
            row.bot: title.merit({tally: Fraction(total, row.matches) for tally, total in row.totals.items()})
            for row in table
            if row.matches
        }
        titles[title.name] = [bot for bot, merit in merits.items() if merit == max(merits.values())]
    return Standings(table, titles)


def _count(rules: Rules, result: Result, rows: dict[str, Standing]) -> None:
    sides, tallies = rules.sides, rules.tallies(result.details)
    for index, bot in enumerate(result.bots):
        if result.bots.index(bot) < index:
            continue  # a bot that partners a copy of itself has played one match
        row, own = rows[bot], result.ranks[index]
        others = [other for other, side in zip(result.ranks, sides, strict=True) if side != sides[index]]
        row.matches += 1
        row.opponents += len(others)
        row.half_points += sum((own < other) + (own <= other) for other in others)
        row.wins += own < min(others)
        for tally, values in tallies.items():
            row.totals[tally] += values[index]
    for fault in result.faults:
        rows[result.bots[fault.seat - 1]].faults += 1
