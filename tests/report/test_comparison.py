"""The sentence in which `referee compare` gives its verdict."""

import pytest

from referee.report.terminal.comparison import describe_verdict
from tests.support.tallies import compared


@pytest.mark.parametrize(
    ("verdict", "pentanomial", "bounds", "sentence"),
    [
        ("pass", [1, 2, 20, 10, 27], (0, 20), "mine is stronger than greedy: +191 ± 62 Elo."),
        ("fail", [27, 10, 20, 2, 1], (0, 20), "mine is weaker than greedy: -191 ± 62 Elo."),
        (
            "fail",
            [100, 100, 400, 100, 100],
            (0, 20),
            "mine does not lead greedy by the 20 Elo that it needs to pass: +0 ± 13 Elo.",
        ),
        (
            "pass",
            [100, 100, 400, 100, 100],
            (-20, 0),
            "mine is within 20 Elo of greedy, or better: +0 ± 13 Elo.",
        ),
        ("pass", [0, 0, 0, 0, 52], (0, 20), "mine is stronger than greedy: at least +560 Elo."),
        ("fail", [52, 0, 0, 0, 0], (0, 20), "mine is weaker than greedy: at most -560 Elo."),
        (
            "inconclusive",
            [8, 3, 4, 0, 0],
            (0, 20),
            "mine looks weaker than greedy, but the test stopped after 15 pairs: -260 ± 141 Elo.",
        ),
        (
            "inconclusive",
            [1, 0, 1, 0, 1],
            (0, 20),
            "after 3 pairs it is too early to tell whether mine is stronger than greedy: +0 Elo.",
        ),
    ],
)
def test_the_verdict_is_one_plain_sentence(verdict, pentanomial, bounds, sentence):
    test = compared(pentanomial, *bounds)
    test.verdict = verdict
    assert describe_verdict(test) == sentence
