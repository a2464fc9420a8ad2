"""The sentence in which `referee compare` gives its verdict."""

import pytest

from referee.report.terminal.comparison import describe_verdict
from referee.tournament.compare import SequentialTest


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
        (
            "inconclusive",
            [8, 3, 4, 0, 0],
            (0, 20),
            "mine looks weaker than greedy, but the test stopped after 15 pairs: -259 ± 141 Elo.",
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
    test = SequentialTest("mine", "greedy", *bounds, max_pairs=1000, pentanomial=pentanomial, verdict=verdict)
    assert describe_verdict(test) == sentence
