"""The sequential test on point margins, where `sequential.py` tests on wins.

The hypotheses are still leads in Elo. If a match's margin is normal with spread s, a bot that wins a share p
of its matches leads by s × z points, where z is the normal quantile of p.
"""

import math
from dataclasses import dataclass
from statistics import NormalDist

from referee.stats.fit import FEWEST_DEALS, student_t
from referee.stats.sequential import score_of

FEWEST_PAIRS = 10
"""With fewer, the variance is too uncertain to decide on."""

_LEAST_SQUARES = 1.5
"""The pairs are taken to vary at least as much, in all, as this many matches do.

Two bots that nearly always play alike give pair after pair with a margin of exactly zero. Without this
floor, the test would end before it met one of the rare positions in which they differ.
"""


@dataclass
class PointMargins:
    """Running sums over pairs of matches."""

    pairs: int = 0
    mean: float = 0.0
    """The mean margin of a match, less luck."""
    _squared_deviations: float = 0.0
    _squared_margins: float = 0.0

    def add(self, margins: tuple[float, float], luck: tuple[float, float]) -> None:
        """Add the margins of a pair's two matches, and the luck that is in each."""
        without_luck = (sum(margins) - sum(luck)) / 2
        self.pairs += 1
        deviation = without_luck - self.mean
        self.mean += deviation / self.pairs
        self._squared_deviations += deviation * (without_luck - self.mean)
        self._squared_margins += sum(margin**2 for margin in margins)

    @property
    def margin_of_error(self) -> float | None:
        """Half the width of the 95% interval of `mean`."""
        if self.pairs < FEWEST_DEALS:
            return None
        return student_t(self.pairs - 1) * math.sqrt(self._squared_deviations / (self.pairs - 1) / self.pairs)

    def log_likelihood_ratio(self, elo0: float, elo1: float) -> float:
        """The log of how much better a lead of `elo1` explains the margins than a lead of `elo0`."""
        if self.pairs < FEWEST_PAIRS or not self._squared_margins:
            return 0.0
        mean_square = self._squared_margins / (2 * self.pairs)
        low, high = (_lead_in_points(elo, mean_square) for elo in (elo0, elo1))
        # With n - 3 for n - 1, the reciprocal of the variance is unbiased, and so is the ratio.
        variance = max(self._squared_deviations, _LEAST_SQUARES * mean_square) / (self.pairs - 3)
        return self.pairs * (high - low) * (self.mean - (low + high) / 2) / variance


def _lead_in_points(elo: float, mean_square: float) -> float:
    """The mean square of the margins is s² + (s × z)², which gives s."""
    z = NormalDist().inv_cdf(score_of(elo))
    return z * math.sqrt(mean_square / (1 + z * z))
