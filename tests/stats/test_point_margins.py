"""The sequential test on point margins."""

import random
from statistics import NormalDist, fmean

import pytest

from referee.stats.point_margins import FEWEST_PAIRS, PointMargins
from referee.stats.sequential import decision, score_of

SPREAD = 3.0


def lead_in_points(elo):
    return SPREAD * NormalDist().inv_cdf(score_of(elo))


def verdict_of(draw_match, elo1):
    margins = PointMargins()
    while (verdict := decision(margins.log_likelihood_ratio(0, elo1))) is None:
        margins.add(*zip(*draw_match(), strict=True))
    return verdict, margins.pairs


def pairs_with_luck(draws, elo, share_of_luck):
    """Margins in whole points. That share of their variance is luck that can be measured."""

    def match():
        luck = draws.gauss(0, SPREAD * share_of_luck**0.5)
        return round(luck + draws.gauss(lead_in_points(elo), SPREAD * (1 - share_of_luck) ** 0.5)), luck

    return lambda: (match(), match())


@pytest.mark.parametrize(("share_of_luck", "elo1"), [(0, 60), (0.7, 40), (0.95, 20), (0.95, 100)])
@pytest.mark.parametrize("is_better", [False, True])
def test_the_error_rates_hold(share_of_luck, elo1, is_better):
    draw = pairs_with_luck(random.Random(elo1), elo1 if is_better else 0, share_of_luck)
    errors = fmean(verdict_of(draw, elo1)[0] != is_better for _ in range(600))
    assert errors < 0.07  # 5%, and two standard errors of the simulation


def test_the_pairs_needed_fall_with_the_variance_that_luck_explains():
    def mean_pairs(share_of_luck):
        draw = pairs_with_luck(random.Random(1), 40, share_of_luck)
        return fmean(verdict_of(draw, 40)[1] for _ in range(200))

    assert 3 < mean_pairs(0) / mean_pairs(0.75) < 5


def test_a_gain_that_shows_only_in_rare_positions_is_not_failed_early():
    """The bots play alike, so that a pair's margins cancel, except when the new one gains four points."""
    draws = random.Random(1)

    def pair():
        margin = round(draws.gauss(0, SPREAD))
        return (margin + 4 * (draws.random() < lead_in_points(20) / 2), 0), (-margin, 0)

    assert fmean(verdict_of(pair, 20)[0] for _ in range(600)) > 0.93


def test_the_mean_and_its_interval_leave_the_luck_out():
    margins = PointMargins()
    for margin in 1, 2, 3, 4, 5:
        assert margins.margin_of_error is None
        margins.add((margin + 2, margin), (3, -1))
    assert (margins.mean, margins.margin_of_error) == pytest.approx((3, 1.963), abs=0.002)


def test_there_is_no_evidence_in_a_few_pairs_or_in_nothing_but_level_scores():
    few, level = PointMargins(), PointMargins()
    for _ in range(FEWEST_PAIRS - 1):
        few.add((8, 8), (0, 0))
    for _ in range(100):
        level.add((0, 0), (0, 0))
    assert few.log_likelihood_ratio(0, 20) == level.log_likelihood_ratio(0, 20) == 0
