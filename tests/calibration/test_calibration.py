"""The printed intervals and verdicts, against games whose truth is known. The benchmarks run more trials."""

import math
from statistics import fmean

import pytest

from benchmarks.calibration import coverage, errors
from benchmarks.calibration.players import OPTIMAL_KUHN, value_of_first_seat


def sampling_error(trials):
    """Two standard errors of a rate that is near 5% or 95%."""
    return 2 * math.sqrt(0.05 * 0.95 / trials)


def test_the_first_player_of_kuhn_poker_loses_one_eighteenth_under_optimal_play():
    value = value_of_first_seat(coverage.config_of(coverage.KUHN).new_state(), [OPTIMAL_KUHN] * 2)
    assert value.payoff == pytest.approx(-1 / 18)


def test_the_intervals_of_all_the_scenarios_together_cover_the_truth():
    share = fmean(coverage.coverage(scenario, 16) for scenario in coverage.SCENARIOS.values())
    assert 0.95 - sampling_error(80) <= share <= 0.95 + sampling_error(80)


def test_the_verdicts_of_all_the_scenarios_together_are_seldom_wrong():
    rates = [
        errors.error_rate(own, better, 5)[0] for own in errors.SCENARIOS.values() for better in (False, True)
    ]
    assert fmean(rates) <= 0.05 + sampling_error(40)


@pytest.mark.long
@pytest.mark.parametrize("name", coverage.SCENARIOS)
def test_the_intervals_cover_the_truth(name):
    share = coverage.coverage(coverage.SCENARIOS[name], 200)
    # Near a sweep the intervals err on the wide side, as docs/contributors/statistics.md says.
    most = 0.99 if name.startswith("Sweeps") else 0.95 + sampling_error(200)
    assert 0.95 - sampling_error(200) <= share <= most


@pytest.mark.long
@pytest.mark.parametrize("name", errors.SCENARIOS)
@pytest.mark.parametrize("is_better", [False, True])
def test_a_verdict_is_wrong_no_more_often_than_stated(name, is_better):
    assert errors.error_rate(errors.SCENARIOS[name], is_better, 80)[0] <= 0.05 + sampling_error(80)
