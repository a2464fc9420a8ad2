"""What one bot's matches add up to."""

from collections import Counter
from dataclasses import dataclass, field
from fractions import Fraction

from referee.match.usage import Usage
from referee.stats.means import Moments

TIME_STEPS_MS = (1, 3, 10, 30, 100, 300, 1000, 3000)
"""The bounds between the bars of the histogram of thinking times."""


@dataclass(slots=True)
class Encounters:
    """How often a bot ranked above, level with and below an opponent, and its total payoff meanwhile."""

    above: int = 0
    level: int = 0
    below: int = 0
    payoff: float = 0.0

    def merge(self, other: "Encounters") -> None:
        self.above += other.above
        self.level += other.level
        self.below += other.below
        self.payoff += other.payoff

    @property
    def counts(self) -> tuple[int, int, int]:
        return self.above, self.level, self.below

    @property
    def mean_payoff(self) -> float:
        return self.payoff / (sum(self.counts) or 1)


@dataclass
class BotTotals:
    """One bot's part of a tally."""

    deals: int = 0
    matches: int = 0
    lost_by_all: int = 0
    """Matches in which every seat forfeited together."""
    wins: int = 0
    """Matches in which it outranked every opponent."""
    payoff: float = 0.0
    payoff_by_deal: Moments = field(default_factory=Moments)
    """Of its mean payoff in each deal."""
    against: dict[str, Encounters] = field(default_factory=dict)
    by_seat: dict[int, Encounters] = field(default_factory=dict)
    faults: Counter[str] = field(default_factory=Counter)
    totals: Counter[str] = field(default_factory=Counter)
    """The rule book's totals."""
    decisions: int = 0
    thinking_ms: float = 0.0
    longest_ms: float = 0.0
    longest_answers: Counter[int] = field(default_factory=Counter)
    """For each bar of the histogram, how many matches had their longest answer in it."""
    usage: Usage | None = None
    """None unless it is a language model that has played."""

    def add_usage(self, usage: Usage | None) -> None:
        if usage:
            self.usage = usage + (self.usage or Usage())

    def merge(self, other: "BotTotals") -> None:
        self.deals += other.deals
        self.matches += other.matches
        self.lost_by_all += other.lost_by_all
        self.wins += other.wins
        self.payoff += other.payoff
        self.payoff_by_deal.merge(other.payoff_by_deal)
        for opponent, encounters in other.against.items():
            self.against.setdefault(opponent, Encounters()).merge(encounters)
        for seat, encounters in other.by_seat.items():
            self.by_seat.setdefault(seat, Encounters()).merge(encounters)
        self.faults.update(other.faults)
        self.totals.update(other.totals)
        self.decisions += other.decisions
        self.thinking_ms += other.thinking_ms
        self.longest_ms = max(self.longest_ms, other.longest_ms)
        self.longest_answers.update(other.longest_answers)
        self.add_usage(other.usage)

    @property
    def score(self) -> Fraction:
        """The mean share of opponents outranked, a tie counting half."""
        seats = self.by_seat.values()
        half_points = sum(2 * seat.above + seat.level for seat in seats)
        return Fraction(half_points, 2 * sum(sum(seat.counts) for seat in seats) or 1)

    @property
    def mean_payoff(self) -> float:
        return self.payoff / (self.matches or 1)
