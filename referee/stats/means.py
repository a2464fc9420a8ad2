"""The interval of a mean payoff, which may hang on rare and large outcomes."""

import math
from dataclasses import dataclass

from referee.stats.estimate import UNSEEN_DEALS, Estimate, Interval, student_t
from referee.stats.repeats import Sample


@dataclass
class Moments:
    """The sums of the powers of some values."""

    count: int = 0
    total: float = 0.0
    squares: float = 0.0
    cubes: float = 0.0

    def add(self, value: float) -> None:
        self.merge(Moments(1, value, value**2, value**3))

    def merge(self, other: "Moments") -> None:
        self.count += other.count
        self.total += other.total
        self.squares += other.squares
        self.cubes += other.cubes

    @property
    def mean(self) -> float:
        return self.total / (self.count or 1)

    @property
    def variance(self) -> float:
        """It is exactly zero if the values differ by no more than their rounding."""
        variance = self.squares / (self.count or 1) - self.mean**2
        return variance if variance > 1e-9 * self.mean**2 else 0.0

    @property
    def variance_slope(self) -> float:
        """How fast the variance would grow with the mean: the third moment over the second."""
        if not self.variance:
            return 0.0
        return (self.cubes / self.count - 3 * self.mean * self.variance - self.mean**3) / self.variance


def mean_estimate(
    mean: float, margin: float | None, by_deal: Moments, sample: Sample, possible: Interval
) -> Estimate:
    """A mean with its interval. `margin` is what a normal distribution would give.

    A sample that has too few of the rare, large outcomes has both too low a mean and too small a variance.
    So the interval leans towards the long tail, in the way that Wilson's does for a proportion.
    """
    if margin is None:
        return Estimate(mean)
    deals = sample.independent_deals
    lean = student_t(deals - 1) ** 2 * by_deal.variance_slope / (2 * deals)
    half_width = math.hypot(margin, lean)
    unseen_low, unseen_high = with_unseen_deals(mean, sample, possible)
    low = max(min(mean + lean - half_width, unseen_low), min(possible[0], mean))
    high = min(max(mean + lean + half_width, unseen_high), max(possible[1], mean))
    return Estimate(mean, (low, high))


def with_unseen_deals(mean: float, sample: Sample, possible: Interval) -> Interval:
    """What the mean would be after a few more deals at the lowest value possible, and at the highest."""
    share = UNSEEN_DEALS / (sample.observations + UNSEEN_DEALS)
    return mean + share * (possible[0] - mean), mean + share * (possible[1] - mean)
