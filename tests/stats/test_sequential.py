import json
import random
from pathlib import Path

import pytest

from referee.stats import sequential

REFERENCE = json.loads((Path(__file__).parent / "reference.json").read_text())


@pytest.mark.parametrize("case", REFERENCE["elo"], ids=lambda case: str(case["counts"]))
def test_elo_matches_the_published_figures(case):
    lead = sequential.difference(case["counts"])
    found = dict(zip(("score", "elo", "err", "nelo", "nerr", "los"), lead, strict=True))
    found["los"] *= 100
    for key in case.keys() - {"counts"}:
        assert found[key] == pytest.approx(case[key], abs=0.001 if key == "score" else 0.011), key


@pytest.mark.parametrize("case", REFERENCE["sprt"], ids=lambda case: str(case["counts"]))
def test_the_llr_matches_the_published_figures(case):
    llr = sequential.log_likelihood_ratio(case["counts"], case["elo0"], case["elo1"])
    assert llr == pytest.approx(case["llr"], abs=0.01)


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
