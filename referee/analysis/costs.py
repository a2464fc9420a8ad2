"""The points that a bot loses for each decision, and their interval."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from referee.stats.estimate import Estimate, margin_of_error
from referee.stats.means import Moments, mean_estimate
from referee.stats.repeats import Sample

_FEWEST_DECISIONS = 20
"""With fewer decisions than this, their mean cost has no interval."""


@dataclass
class Costs:
    """The costs of all of a bot's decisions. Each is one observation, so even one match gives an interval."""

    largest: float
    """The largest cost so far, and at least that of a notable mistake. The interval allows for more such."""
    moments: Moments = field(default_factory=Moments)
    different_matches: list[tuple[int, float]] = field(default_factory=list)
    """The number of decisions and their total cost, for each match that did not just repeat another."""

    def add_match(self, costs: Sequence[float], is_repeat: bool = False) -> None:
        for cost in costs:
            self.moments.add(cost)
        self.largest = max([self.largest, *costs])
        if not is_repeat:
            self.different_matches.append((len(costs), sum(costs)))

    @property
    def per_decision(self) -> Estimate:
        mean, count = self.moments.mean, sum(decisions for decisions, _ in self.different_matches)
        if count < _FEWEST_DECISIONS:
            return Estimate(mean)
        # A bot may repeat one mistake all through a match. Then the matches differ more than the decisions.
        margin = max(
            margin_of_error(self.moments.variance / count, count) or 0,
            margin_of_error(self._variance_by_match(count), len(self.different_matches)) or 0,
        )
        return mean_estimate(mean, margin, self.moments, Sample(count, count), (0, self.largest))

    def _variance_by_match(self, count: int) -> float:
        mean = self.moments.mean
        return sum((lost - mean * decisions) ** 2 for decisions, lost in self.different_matches) / count**2
