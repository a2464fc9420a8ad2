"""The points that a bot loses for each decision, and their interval."""

import random

import pytest

from referee.analysis.costs import Costs
from referee.analysis.match_analysis import analyse_match
from referee.analysis.summary import Summary
from referee.api import analyse
from referee.store.record_lookup import load_record
from tests.support.played import played


def costs_of(values):
    costs = Costs(0.3)
    costs.add_match(list(values))
    return costs


def test_the_interval_holds_the_mean_when_most_decisions_cost_nothing():
    draws = random.Random(1)
    intervals = [
        costs_of(draws.expovariate(1) if draws.random() < 0.3 else 0 for _ in range(60)).per_decision.interval
        for _ in range(400)
    ]
    assert sum(low <= 0.3 <= high for low, high in intervals) >= 0.93 * 400
    assert sum(high - low < 0.75 for low, high in intervals) >= 0.9 * 400


def test_a_bot_that_lost_nothing_so_far_may_still_lose_something():
    low, high = costs_of([0] * 30).per_decision.interval
    assert low == 0 < high < 0.05


def test_a_mistake_that_fills_one_match_in_ten_widens_the_interval():
    mixed, bunched = Costs(0.3), Costs(0.3)
    for match in range(10):
        mixed.add_match([1] * 5 + [0] * 45)
        bunched.add_match([float(match == 0)] * 50)
    assert bunched.per_decision.value == mixed.per_decision.value
    assert bunched.per_decision.margin > 3 * mixed.per_decision.margin


def test_a_few_decisions_give_no_interval():
    assert costs_of([0, 1, 0.5]).per_decision[:2] == (0.5, None)


def test_a_folder_gives_each_bots_figure_and_a_repeated_match_adds_no_precision(tmp_path, capsys):
    played(["one", "two"], deals=1, site={"analysis_s": 0})
    analysis = analyse("results/cup", worst=0, jobs=1)
    found = analysis.to_json()
    lost = sum(match["lost"][match["bots"].index("one")] for match in found["matches"])
    own = found["bots"]["one"]
    assert own["lost_per_decision"] == pytest.approx(lost / own["decisions"], abs=1e-3)
    low, high = own["lost_per_decision_interval"]
    assert 0 < low < own["lost_per_decision"] < high
    analysis.show()
    assert "95% interval" in capsys.readouterr().out

    record = load_record(tmp_path / "results/cup", found["matches"][0]["id"])
    summary, match = Summary(record.scheduled.config.rules, None, 0), analyse_match(record)
    summary.add(match)
    once = summary.bots["one"].costs.per_decision
    summary.add(match)
    assert summary.bots["one"].costs.per_decision.interval == pytest.approx(once.interval)
