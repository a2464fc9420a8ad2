"""Fits all players' strengths at once, with errors that allow for shared deals.

A contest's expected score depends on the strength of the player who scores, less those of the others. The
scores of one deal, and so those of one match, are not independent, but different deals are. So the variance
is the sandwich estimate, clustered by deal.
"""

from dataclasses import dataclass
from itertools import product

import numpy as np

from referee.stats.deal_sums import Floats, Totals, net_scores, signs
from referee.stats.estimate import margin_of_error
from referee.stats.repeats import Sample

PRIOR = 1 / 12
"""A weak pull towards the average, worth a third of a drawn game.

It keeps strengths finite for a player who won every game and for groups that never met, and gives the latter
suitably wide intervals.
"""


@dataclass(frozen=True)
class Fit:
    """Fitted values, with their covariance."""

    values: Floats
    covariance: Floats

    def combined(self, weights: Floats) -> "Fit":
        """The fit of other values, each of which is a weighted sum of these."""
        return Fit(weights @ self.values, weights @ self.covariance @ weights.T)

    def margin(self, index: int, sample: Sample) -> float | None:
        """Half the width of the 95% interval, or None if there are too few deals to tell."""
        return margin_of_error(self.covariance[index, index] * sample.design_effect, sample.independent_deals)

    def margin_between(self, one: int, other: int, *samples: Sample) -> float | None:
        """The same for the difference between two values."""
        variance = self.covariance[one, one] + self.covariance[other, other] - 2 * self.covariance[one, other]
        design_effect = max(sample.design_effect for sample in samples)
        return margin_of_error(variance * design_effect, min(sample.independent_deals for sample in samples))


def fit_logistic(totals: Totals, weight: float) -> Fit:
    """The Bradley-Terry model, for scores from 0 to 1. Each contest counts as `weight` of a game."""
    counts, strengths = totals.counts, np.zeros(len(totals.products))
    for _ in range(200):  # Newton's method
        expected = win_chances(totals, strengths)
        information = _information(totals, weight * counts * expected * (1 - expected), PRIOR)
        gradient = weight * _net(totals, totals.scores - counts * expected) - PRIOR * strengths
        step = np.linalg.solve(information, gradient)
        if (size := np.abs(step).max(initial=0)) < 1e-10:
            break
        strengths += step / max(size, 1)
    noise = weight**2 * _residual_covariance(totals, expected) + PRIOR * np.eye(len(strengths))
    inverse = np.linalg.inv(information)
    return Fit(strengths, inverse @ noise @ inverse)


def fit_linear(totals: Totals, prior: float) -> Fit:
    """Least squares, with the scores measured from their mean.

    Where several sets of strengths fit equally well, it takes the one that is nearest to zero.
    """
    mean, counts = mean_score(totals), totals.counts
    variance = totals.squares / (counts.sum() or 1) - mean**2
    if variance <= 1e-12 * mean**2:
        variance = 1.0
    inverse = np.linalg.pinv(_information(totals, counts.astype(float), prior), 1e-11, hermitian=True)
    strengths = inverse @ _net(totals, totals.scores - counts * mean)
    noise = _residual_covariance(totals, mean + _gaps(totals, strengths))
    noise += prior * variance * np.eye(len(strengths))
    return Fit(strengths, inverse @ noise @ inverse)


def are_determined(totals: Totals, weights: Floats) -> list[bool]:
    """For each weighted sum of the strengths, whether all the least-squares fits agree on it."""
    information = _information(totals, totals.counts.astype(float), prior=0)
    seen = weights @ np.linalg.pinv(information, 1e-11, hermitian=True) @ information
    return [bool(np.allclose(own, part, atol=1e-6)) for own, part in zip(weights, seen, strict=True)]


def mean_score(totals: Totals) -> float:
    return float(totals.scores.sum() / (totals.counts.sum() or 1))


def win_chances(totals: Totals, strengths: Floats) -> Floats:
    """For each contest, the chance that its first player wins."""
    chances: Floats = 1 / (1 + np.exp(-_gaps(totals, strengths)))
    return chances


def _gaps(totals: Totals, strengths: Floats) -> Floats:
    gaps: Floats = strengths[totals.players] @ np.array(signs(totals.players), float)
    return gaps


def _net(totals: Totals, scores: Floats) -> Floats:
    return net_scores(totals.players, scores, np.zeros(len(scores), int), (1, len(totals.products))).ravel()


def _information(totals: Totals, slopes: Floats, prior: float) -> Floats:
    """How sharply the likelihood falls away from the fit, given how much each contest tells."""
    size = len(totals.products)
    information = np.zeros(size * size)
    columns = zip(totals.players.T, signs(totals.players), strict=True)
    for (one, one_sign), (other, other_sign) in product(columns, repeat=2):
        information += one_sign * other_sign * np.bincount(one * size + other, slopes, size * size)
    return information.reshape(size, size) + prior * np.eye(size)


def _residual_covariance(totals: Totals, expected: Floats) -> Floats:
    """The products of the players' residuals in a deal, summed over the deals."""
    size = len(totals.deals), len(totals.products)
    due = net_scores(totals.players, totals.times * expected, totals.shape, size)
    mixed = net_scores(totals.players, totals.scores, totals.shape, size).T @ due
    covariance: Floats = totals.products - mixed - mixed.T + (due.T * totals.deals) @ due
    return covariance
