"""Elo from counts of outcomes, and the sequential probability ratio test on them.

Counts run from worst to best: three for single matches, or five for the totals of pairs that share a deal.
"""

import math
from collections.abc import Sequence
from statistics import NormalDist
from typing import Literal, NamedTuple

from referee.stats.repeats import Sample

ALPHA = BETA = 0.05
BOUNDS = (math.log(BETA / (1 - ALPHA)), math.log((1 - BETA) / ALPHA))

EloModel = Literal["logistic", "normalized"]
"""The unit of a test's two hypotheses, under fastchess's names."""

_EMPTY_CELL = 0.001
_NORMALISED_ELO_SCALE = 800 / math.log(10)
_REFINEMENTS = 10
MOST_NORMALISED_ELO = 100
"""For a larger hypothesis, the refinements may not settle."""


class EloDifference(NamedTuple):
    """One bot's estimated lead over another."""

    score: float
    elo: float
    normalised_elo: float
    """The lead in units of the spread of one match, which says how soon a test can tell."""


def difference(counts: Sequence[int]) -> EloDifference:
    score, variance = _mean_and_variance(counts)
    if any(counts[1:]) and any(counts[:-1]):  # only a clean sweep needs its empty cells filled
        score = sum(cell * count for cell, count in enumerate(counts)) / (sum(counts) * (len(counts) - 1))
    per_score = _NORMALISED_ELO_SCALE / math.sqrt(variance * (len(counts) // 2))
    return EloDifference(score, 400 * math.log10(score / (1 - score)), (score - 0.5) * per_score)


def superiority(counts: Sequence[int], sample: Sample) -> float:
    """The likelihood that the lead is above zero."""
    score, variance = _mean_and_variance(counts)
    observations = sample.observations or 1
    # The variance is at least what one unseen pair would give, since a few equal results have none at all.
    error = math.sqrt(max(variance, 0.25 / observations) / observations)
    return NormalDist().cdf((score - 0.5) / error)


def log_likelihood_ratio(
    counts: Sequence[int], elo0: float, elo1: float, model: EloModel = "logistic"
) -> float:
    """The log of how much better a lead of `elo1` explains the counts than a lead of `elo0`.

    Each lead is represented by the likeliest distribution that has that lead.
    """
    size, shares, scores = _distribution(counts)
    fit = _fit_logistic if model == "logistic" else _fit_normalised
    under0, under1 = fit(shares, scores, elo0), fit(shares, scores, elo1)
    return size * sum(share * math.log(p1 / p0) for share, p0, p1 in zip(shares, under0, under1, strict=True))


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


def _fit_logistic(shares: list[float], scores: list[float], elo: float) -> list[float]:
    mean = score_of(elo)
    return _likeliest(shares, [score - mean for score in scores])


def _fit_normalised(shares: list[float], scores: list[float], elo: float) -> list[float]:
    """The lead must be so many standard deviations, and the deviation itself depends on the fit.

    So the condition is made linear around the last fit, a few times over, as in Michel Van den Bergh's
    "Comments on normalized Elo".
    """
    deviations = elo / _NORMALISED_ELO_SCALE * math.sqrt(len(scores) // 2)
    fit = [1 / len(scores)] * len(scores)
    for _ in range(_REFINEMENTS):
        mean, variance = _moments(fit, scores)
        spreads = [(variance + (score - mean) ** 2) / (2 * math.sqrt(variance)) for score in scores]
        gaps = [score - 0.5 - deviations * spread for score, spread in zip(scores, spreads, strict=True)]
        fit = _likeliest(shares, gaps)
    return fit


def _likeliest(shares: list[float], gaps: list[float]) -> list[float]:
    """The likeliest distribution under which the mean of the gaps is 0.

    It divides each share by 1 + x gap, where x is found by bisection.
    """
    cells = list(zip(shares, gaps, strict=True))
    low, high = -1 / max(gaps), -1 / min(gaps)
    for _ in range(45):
        x = (low + high) / 2
        if sum([share * gap / (1 + x * gap) for share, gap in cells]) > 0:
            low = x
        else:
            high = x
    return [share / (1 + x * gap) for share, gap in cells]


def _mean_and_variance(counts: Sequence[int]) -> tuple[float, float]:
    _, shares, scores = _distribution(counts)
    return _moments(shares, scores)


def _moments(shares: list[float], scores: list[float]) -> tuple[float, float]:
    mean = sum(share * score for share, score in zip(shares, scores, strict=True))
    return mean, sum(share * (score - mean) ** 2 for share, score in zip(shares, scores, strict=True))
