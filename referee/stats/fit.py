"""Fits all players' strengths at once to pairwise results, with errors that allow for shared deals.

A pair's expected score depends on the difference between its two strengths. The results of one deal, and so
those of one match, are not independent, but different deals are. So the variance is the sandwich estimate,
clustered by deal.
"""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.integer[Any]]

FEWEST_DEALS = 5

# The prior is a weak pull towards the average, worth a third of a drawn game. It keeps strengths finite for a
# player who won every game and for groups that never met, and gives them suitably wide intervals.
_PRIOR = 1 / 12
_CHUNK = 1 << 14
_CHUNK_CELLS = 1 << 18


class PairResults(NamedTuple):
    """Results between pairs of players, as parallel arrays sorted by deal."""

    deal: Integers
    first: Integers
    second: Integers
    score: NDArray[np.floating[Any]]
    """The score of the first player of each pair."""

    def part(self, start: int, stop: int) -> "PairResults":
        return PairResults._make(column[start:stop] for column in self)


@dataclass(frozen=True)
class Fit:
    """The fitted strengths of the players, with their covariance."""

    strengths: Floats
    covariance: Floats
    deals: Integers
    """The number of deals that each player took part in."""

    def centred(self, group: Integers) -> "Fit":
        """The same fit, with strengths measured from the mean of that group."""
        shift = np.eye(len(self.strengths))
        shift[:, group] -= 1 / max(len(group), 1)
        return Fit(shift @ self.strengths, shift @ self.covariance @ shift.T, self.deals)

    def margin(self, player: int) -> float | None:
        """Half the width of the 95% interval, or None if there are too few deals to tell."""
        return _margin(self.covariance[player, player], self.deals[player])

    def margin_between(self, one: int, other: int) -> float | None:
        variance = self.covariance[one, one] + self.covariance[other, other] - 2 * self.covariance[one, other]
        return _margin(variance, min(self.deals[one], self.deals[other]))


def fit(pairs: PairResults, players: int, *, logistic: bool, weight: float = 1.0) -> Fit:
    """Fit the strengths: by the Bradley-Terry model if `logistic` is set, and otherwise by least squares."""
    met, scored = np.zeros((2, players, players))
    for start in range(0, len(pairs.deal), _CHUNK):
        _, first, second, score = pairs.part(start, start + _CHUNK)
        np.add.at(met, (first, second), weight)
        np.add.at(scored, (first, second), weight * score.astype(float))
    return fit_totals(
        met, scored, lambda expected: _residual_covariance(pairs, expected, weight), logistic=logistic
    )


def fit_totals(
    met: Floats, scored: Floats, residuals: Callable[[Floats], tuple[Floats, Integers]], *, logistic: bool
) -> Fit:
    """Fit the strengths to how often each pair met, and what its first player scored.

    `residuals` is given each pair's expected score. It returns the covariance of the residuals summed by
    deal, and each player's number of deals.
    """
    players = len(met)
    strengths = np.zeros(players)
    for _ in range(200):  # Newton's method
        gaps = strengths[:, None] - strengths
        expected = 1 / (1 + np.exp(-gaps)) if logistic else gaps
        slopes = met * (expected * (1 - expected) if logistic else 1)
        slopes = slopes + slopes.T
        information = np.diag(slopes.sum(1) + _PRIOR) - slopes
        residual = scored - met * expected
        step = np.linalg.solve(information, residual.sum(1) - residual.sum(0) - _PRIOR * strengths)
        if (size := np.abs(step).max(initial=0)) < 1e-10:
            break
        strengths += step / max(size, 1)
    residual_covariance, deals = residuals(expected)
    inverse_information = np.linalg.inv(information)
    return Fit(
        strengths,
        inverse_information @ (residual_covariance + _PRIOR * np.eye(players)) @ inverse_information,
        deals,
    )


def student_t(freedom: int) -> float:
    """The 97.5% quantile of Student's t distribution, by Fisher's expansion.

    From 4 degrees of freedom up it is accurate to 0.001.
    """
    z = 1.959963984540054
    terms = (
        (z**3 + z) / 4,
        (5 * z**5 + 16 * z**3 + 3 * z) / 96,
        (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
        (79 * z**9 + 776 * z**7 + 1482 * z**5 - 1920 * z**3 - 945 * z) / 92160,
    )
    return z + sum(term / float(freedom) ** power for power, term in enumerate(terms, 1))


def _residual_covariance(pairs: PairResults, expected: Floats, weight: float) -> tuple[Floats, Integers]:
    """The covariance of the residuals summed by deal, and each player's number of deals.

    The deals are processed a few at a time, to bound the memory used.
    """
    players = len(expected)
    residual_covariance, deals = np.zeros((players, players)), np.zeros(players, int)
    starts = np.flatnonzero(np.diff(pairs.deal, prepend=pairs.deal[:1] - 1))
    bounds = [*starts[:: max(min(_CHUNK_CELLS // max(players, 1), _CHUNK // 8), 1)], len(pairs.deal)]
    for start, stop in pairwise(bounds):
        deal, first, second, score = pairs.part(start, stop)
        row = np.cumsum(np.diff(deal, prepend=deal[:1]) != 0)
        residual = weight * (score - expected[first, second])
        totals, present = np.zeros((row[-1] + 1, players)), np.zeros((row[-1] + 1, players), bool)
        np.add.at(totals, (row, first), residual)
        np.add.at(totals, (row, second), -residual)
        present[row, first] = present[row, second] = True
        residual_covariance += totals.T @ totals
        deals += present.sum(0)
    return residual_covariance, deals


def _margin(variance: float, deals: int) -> float | None:
    if deals < FEWEST_DEALS:
        return None
    return student_t(deals - 1) * float(np.sqrt(max(variance, 0) * deals / (deals - 1)))
