"""Each bot's mean payoff: as it was, or as it would be if every bot had met all the others equally often."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from referee.stats.deal_sums import Floats, Totals
from referee.stats.estimate import Estimate, Interval
from referee.stats.fit import Fit, are_determined, fit_linear, mean_score
from referee.stats.groups import are_all_linked
from referee.stats.means import Moments, mean_estimate, with_unseen_deals
from referee.stats.repeats import Sample


@dataclass(frozen=True)
class MeanPayoffs:
    """The bots' mean payoffs for a match."""

    fit: Fit
    samples: Sequence[Sample]
    by_deal: Sequence[Moments]
    possible: Interval

    def of(self, bot: int) -> Estimate:
        sample = self.samples[bot]
        mean = float(self.fit.values[bot])
        return mean_estimate(mean, self.fit.margin(bot, sample), self.by_deal[bot], sample, self.possible)

    def lead(self, one: int, other: int) -> Estimate:
        """How far the first bot's mean is above the second's. Luck that they share cancels out."""
        first, second = float(self.fit.values[one]), float(self.fit.values[other])
        margin = self.fit.margin_between(one, other, self.samples[one], self.samples[other])
        if margin is None:
            return Estimate(first - second)
        first_low, first_high = with_unseen_deals(first, self.samples[one], self.possible)
        second_low, second_high = with_unseen_deals(second, self.samples[other], self.possible)
        low = min(first - second - margin, first_low - second_high)
        high = max(first - second + margin, first_high - second_low)
        return Estimate(first - second, (low, high))


def fit_plain_means(payoffs: Totals, bots: int) -> Fit:
    """The means as they were, whoever the opponents."""
    own = payoffs._replace(players=payoffs.players[:, :1], products=payoffs.products[:bots, :bots])
    fitted = fit_linear(own, prior=0)
    scorers = payoffs.players[:, 0]
    matches = np.maximum(np.bincount(scorers, payoffs.counts, bots), 1)
    return Fit(np.bincount(scorers, payoffs.scores, bots) / matches, fitted.covariance)


def fit_adjusted_means(payoffs: Totals, bots: int) -> Fit:
    """The means against the whole field.

    A payoff is taken to be the bot's own strength less what each of the others at its table keeps from it.
    That suits any game: in a cooperative one, a good partner keeps less than nothing. After a full round
    robin these are the plain means.
    """
    weights = _against_the_field(payoffs, bots)
    fitted = fit_linear(payoffs, prior=0).combined(weights)
    return Fit(weights.any(1) * (mean_score(payoffs) + fitted.values), fitted.covariance)


def can_adjust(payoffs: Totals, bots: int, is_constant_sum: bool) -> list[bool]:
    """For each bot, whether the tables that played are enough to tell its mean against the whole field.

    In a constant-sum game, a chain of opponents tells how any two bots compare. In another, a gauntlet does
    not tell a good challenger from generous opponents.
    """
    if is_constant_sum:
        return [are_all_linked(payoffs.players % max(bots, 1), bots)] * bots
    return are_determined(payoffs, _against_the_field(payoffs, bots))


def _against_the_field(payoffs: Totals, bots: int) -> Floats:
    """For each bot that has played, the weights of the strengths in its mean."""
    played = np.bincount(payoffs.players[:, 0], minlength=bots) > 0
    others = played * (1 - np.eye(bots))
    others *= (payoffs.players.shape[1] - 1) / np.maximum(others.sum(1, keepdims=True), 1)
    weights: Floats = played[:, None] * np.hstack([np.eye(bots), -others])
    return weights
