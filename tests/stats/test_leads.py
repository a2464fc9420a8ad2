"""The sequential test on a lead in points or in payoff."""

import random
from statistics import NormalDist, fmean

import pytest

from referee.stats.leads import Leads
from referee.stats.repeats import Sample
from referee.stats.sequential import decision, score_of

SPREAD, MOST = 3.0, 10


def lead_in_points(elo):
    return SPREAD * NormalDist().inv_cdf(score_of(elo))


def verdict_of(draw_pair, elo1):
    leads, pairs = Leads(MOST), 0
    while (verdict := decision(leads.log_likelihood_ratio(0, elo1))) is None:
        leads.add(*draw_pair())
        pairs += 1
    return verdict, pairs


def pairs_with_luck(draws, elo, share_of_luck):
    """Margins in whole points. That share of their variance is luck that can be measured."""

    def pair():
        luck = [draws.gauss(0, SPREAD * share_of_luck**0.5) for _ in range(2)]
        skill = [draws.gauss(lead_in_points(elo), SPREAD * (1 - share_of_luck) ** 0.5) for _ in range(2)]
        return [round(own + lucky) for own, lucky in zip(skill, luck, strict=True)], fmean(luck)

    return pair


@pytest.mark.long
@pytest.mark.parametrize(("share_of_luck", "elo1"), [(0, 60), (0.7, 40), (0.95, 100)])
@pytest.mark.parametrize("is_better", [False, True])
def test_the_error_rates_hold(share_of_luck, elo1, is_better):
    draw = pairs_with_luck(random.Random(elo1), elo1 if is_better else 0, share_of_luck)
    errors = fmean(verdict_of(draw, elo1)[0] != is_better for _ in range(500))
    assert errors < 0.07  # 5%, and two standard errors of the simulation


def test_taking_the_luck_out_saves_pairs():
    def mean_pairs(share_of_luck):
        draw = pairs_with_luck(random.Random(1), 20, share_of_luck)
        return fmean(verdict_of(draw, 20)[1] for _ in range(40))

    assert mean_pairs(0) / mean_pairs(0.75) > 2


@pytest.mark.parametrize("gain", [pytest.param(4, marks=pytest.mark.long), 2 * MOST])
def test_a_gain_that_shows_only_in_rare_positions_is_not_failed_early(gain):
    """The bots play alike, so that a pair's margins cancel, except when the new one gains that much."""
    draws = random.Random(1)

    def pair():
        margin = round(draws.gauss(0, SPREAD))
        if draws.random() < 2 * lead_in_points(20) / gain:
            return ([margin + 4, -margin] if gain == 4 else [MOST, MOST]), 0
        return [margin, -margin], 0

    assert fmean(verdict_of(pair, 20)[0] for _ in range(500)) > 0.93


@pytest.mark.long
def test_a_small_steady_gain_that_hides_a_rare_large_loss_is_not_passed():
    draws = random.Random(1)

    def pair():
        margin = round(draws.gauss(0, SPREAD))
        return [-MOST, -MOST] if draws.random() < 0.5 / (MOST + 0.5) else [margin + 1, -margin], 0

    assert fmean(verdict_of(pair, 20)[0] for _ in range(500)) < 0.07


def test_the_mean_and_its_interval_leave_the_luck_out():
    leads = Leads(MOST)
    for margin in [-7, -2, 3, 8] * 25:
        leads.add((margin + 2, margin), 1)
    assert leads.estimate(Sample(4, 4)).interval is None
    estimate = leads.estimate(Sample(100, 100))
    assert (estimate.value, estimate.margin) == pytest.approx((0.5, 1.115), abs=0.002)


def test_nothing_but_level_pairs_fails_once_even_the_rarest_gain_would_have_shown():
    verdict, pairs = verdict_of(lambda: ((0, 0), 0), 20)
    assert (verdict, pairs) == (False, 568)
