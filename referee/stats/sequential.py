"""Elo from counts of outcomes, and the sequential probability ratio test on them.

Counts run from worst to best: three for single matches, or five for the totals of pairs that share a deal.
"""

import math
from collections.abc import Sequence
from statistics import NormalDist
from typing import NamedTuple

from referee.stats.repeats import Sample

ALPHA = BETA = 0.05
BOUNDS = (math.log(BETA / (1 - ALPHA)), math.log((1 - BETA) / ALPHA))

_EMPTY_CELL = 0.001


class EloDifference(NamedTuple):
    """One bot's estimated lead over another."""

    score: float
    elo: float
    normalised_elo: float
    """The lead in units of the spread of one match, which says how soon a test can tell."""


def difference(counts: Sequence[int]) -> EloDifference:
    score, variance = _mean_and_variance(counts)
    per_score = 800 / math.log(10) / math.sqrt(variance * (len(counts) // 2))
    return EloDifference(score, 400 * math.log10(score / (1 - score)), (score - 0.5) * per_score)


def superiority(counts: Sequence[int], sample: Sample) -> float:
    """The likelihood that the lead is above zero."""
    score, variance = _mean_and_variance(counts)
    observations = sample.observations or 1
    # The variance is at least what one unseen pair would give, since a few equal results have none at all.
    error = math.sqrt(max(variance, 0.25 / observations) / observations)
    return NormalDist().cdf((score - 0.5) / error)


def log_likelihood_ratio(counts: Sequence[int], elo0: float, elo1: float) -> float:
    """The log of how much better a lead of `elo1` explains the counts than a lead of `elo0`.

    Each lead is represented by the likeliest distribution that has the mean score of that lead.
    """
    size, shares, scores = _distribution(counts)
    return size * (_best_fit(shares, scores, score_of(elo1)) - _best_fit(shares, scores, score_of(elo0)))


def decision(llr: float) -> bool | None:
    """The test's decision: True to accept `elo1`, False to accept `elo0`, and None to play on."""
    return None if BOUNDS[0] < llr < BOUNDS[1] else llr > 0


def score_of(elo: float) -> float:
    """The share of the matches that a bot with that lead wins."""
    return 1 / (1 + 10 ** (-elo / 400))


def _distribution(counts: Sequence[int]) -> tuple[float, list[float], list[float]]:
    filled = [count or _EMPTY_CELL for count in counts]
    size = sum(filled)
    return size, [count / size for count in filled], [i / (len(counts) - 1) for i in range(len(counts))]


def _best_fit(shares: list[float], scores: list[float], mean: float) -> float:
    """The log-likelihood per observation, less a constant, of the likeliest distribution with that mean.

    That distribution divides each share by 1 + x (score - mean), where x is found by bisection.
    """
    cells = [(share, score - mean) for share, score in zip(shares, scores, strict=True)]
    low, high = -1 / (1 - mean), 1 / mean
    for _ in range(45):
        x = (low + high) / 2
        if sum([share * gap / (1 + x * gap) for share, gap in cells]) > 0:
            low = x
        else:
            high = x
    return -sum(share * math.log1p(x * gap) for share, gap in cells)


def _mean_and_variance(counts: Sequence[int]) -> tuple[float, float]:
    _, shares, scores = _distribution(counts)
    mean = sum(share * score for share, score in zip(shares, scores, strict=True))
    return mean, sum(share * (score - mean) ** 2 for share, score in zip(shares, scores, strict=True))
