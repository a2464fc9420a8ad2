import json
import random
from pathlib import Path

import pytest

from referee.stats import sequential
from referee.stats.repeats import Sample
from tests.support.tallies import compared

REFERENCE = json.loads((Path(__file__).parent / "reference.json").read_text())


@pytest.mark.parametrize("case", REFERENCE["elo"], ids=lambda case: str(case["counts"]))
def test_elo_matches_the_published_figures(case):
    counts, deals = case["counts"], sum(case["counts"])
    found = dict(zip(("score", "elo", "nelo"), sequential.difference(counts), strict=True))
    found["los"] = 100 * sequential.superiority(counts, Sample(deals, deals))
    for key in case.keys() & found.keys():
        assert found[key] == pytest.approx(case[key], abs=0.001 if key == "score" else 0.011), key


@pytest.mark.parametrize("case", [case for case in REFERENCE["elo"] if len(case["counts"]) == 5][:2], ids=str)
def test_the_margin_is_within_one_percent_of_the_published_one(case):
    """Ours has Student's t and the small-sample correction, where fastchess has the normal quantile."""
    assert compared(case["counts"]).elo_margin == pytest.approx(case["err"], rel=0.01)


@pytest.mark.parametrize("case", REFERENCE["sprt"], ids=lambda case: str(case["counts"]))
def test_the_llr_matches_the_published_figures(case):
    llr = sequential.log_likelihood_ratio(case["counts"], case["elo0"], case["elo1"])
    assert llr == pytest.approx(case["llr"], abs=0.01)


@pytest.mark.parametrize(
    ("counts", "elo0", "elo1", "llr"),
    [([365, 16618, 36229, 16974, 390], 0, 2, 2.25), ([127, 4883, 10712, 5150, 104], -1.75, 0.25, 3.01)],
)
def test_the_llr_in_normalized_elo_matches_the_figures_in_fastchess_s_tests(counts, elo0, elo1, llr):
    assert sequential.log_likelihood_ratio(counts, elo0, elo1, "normalized") == pytest.approx(llr, abs=0.01)


@pytest.mark.parametrize(
    ("counts", "model", "elo", "margin", "nelo", "llr"),
    [
        ([16, 12, 41, 13, 18], "logistic", 8.69, 43.42, 9.69, 0.06),
        ([9, 0, 20, 4, 17], "normalized", 70.44, 72.07, 69.49, 0.26),
    ],
)
def test_a_comparison_gives_what_fastchess_printed_for_the_same_games(counts, model, elo, margin, nelo, llr):
    ours = compared(counts, 0, 5, model).to_json()
    assert (ours["pentanomial"], ours["elo"], ours["nelo"], round(ours["llr"], 2)) == (counts, elo, nelo, llr)
    assert margin < ours["elo_margin"] < 1.02 * margin


@pytest.mark.long
@pytest.mark.parametrize(("elo", "right"), [(0, False), (80, True)])
def test_the_error_rates_are_at_most_five_percent(elo, right):
    lots, score, errors = random.Random(elo), 1 / (1 + 10 ** (-elo / 400)), 0
    win, draw, loss = score - 0.1, 0.2, 0.9 - score
    odds = [loss**2, 2 * loss * draw, draw**2 + 2 * win * loss, 2 * win * draw, win**2]
    for _ in range(500):
        counts, verdict = [0] * 5, None
        while verdict is None:
            counts[lots.choices(range(5), odds)[0]] += 1
            verdict = sequential.decision(sequential.log_likelihood_ratio(counts, 0, 80))
        errors += verdict != right
    assert 0.01 < errors / 500 < 0.065  # with room for the simulation's own noise
