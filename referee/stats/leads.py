"""The sequential test on a lead in payoff or in points, where `sequential.py` tests on wins.

The hypotheses are still leads in Elo. If a match's margin is normal with spread s, a bot that wins a share p
of its matches leads by s × z, where z is the normal quantile of p.

Nothing else assumes a normal distribution. The evidence against a hypothesis is the wealth of a gambler who
bets against it on every pair, at odds that are fair if it is true. By Ville's inequality such a gambler
reaches 19 times the first stake about once in 19 runs at most, however rare and large some leads are.
"""

import math
from array import array
from collections.abc import Sequence
from statistics import NormalDist, fmean

import numpy as np

from referee.stats.estimate import Estimate, margin_of_error
from referee.stats.means import Moments, mean_estimate
from referee.stats.repeats import Sample
from referee.stats.sequential import score_of

_MOST_AT_STAKE = 0.9
"""The share of the wealth that the worst pair possible would lose."""


class Leads:
    """How far one bot was ahead of another in each pair of matches."""

    def __init__(self, most: float) -> None:
        """`most` is the largest lead that a match can give to either bot."""
        self._most = most
        self._by_pair = array("d")
        self._moments = Moments()
        self._squared_margins = 0.0

    def add(self, margins: Sequence[float], luck: float = 0.0) -> None:
        """Add a pair, given the margin of each of its matches and the mean luck that is in them."""
        lead = fmean(margins) - luck
        self._by_pair.append(lead)
        self._moments.add(lead)
        self._squared_margins += fmean(margin**2 for margin in margins)
        self._most = max(self._most, abs(lead), *map(abs, margins))

    def estimate(self, sample: Sample) -> Estimate:
        """The mean lead in a match."""
        moments = self._moments
        variance = moments.variance / (moments.count or 1) * sample.design_effect
        margin = margin_of_error(variance, sample.independent_deals)
        return mean_estimate(moments.mean, margin, moments, sample, (-self._most, self._most))

    def lead_of(self, elo: float) -> float:
        """The lead that stands for so much Elo. The margins' mean square is s² + (s × z)², which gives s."""
        z = NormalDist().inv_cdf(score_of(elo))
        return z * math.sqrt(self._squared_margins / (self._moments.count or 1) / (1 + z * z))

    def log_likelihood_ratio(self, elo0: float, elo1: float) -> float:
        """The log of the richer gambler's wealth: positive if that is the one who bets against `elo0`."""
        low, high = self.lead_of(elo0), self.lead_of(elo1)
        if not self._squared_margins:
            return self._moments.count * (_rarity(min(elo0, 0)) - _rarity(max(elo1, 0)))
        # This stake makes the wealth the likelihood ratio, if the leads are normal after all.
        stake = (high - low) / (self._moments.variance + (high - low) ** 2)
        leads = np.array(self._by_pair)
        against_low = np.log1p(min(stake, _MOST_AT_STAKE / (self._most + abs(low))) * (leads - low)).sum()
        against_high = np.log1p(min(stake, _MOST_AT_STAKE / (self._most + abs(high))) * (high - leads)).sum()
        return float(max(against_low, 0) if against_low >= against_high else -max(against_high, 0))


def _rarity(elo: float) -> float:
    """Less the log of the highest chance of a level pair, given a lead of so much Elo.

    A margin that is nearly always zero has a mean that is small beside its spread.
    """
    return math.log1p(NormalDist().inv_cdf(score_of(elo)) ** 2)
