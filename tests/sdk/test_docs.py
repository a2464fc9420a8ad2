"""The examples of the SDK's page and of the tutorial run, and do what the pages say."""

import re
import runpy

from referee import sdk
from referee.bots.greedy import Greedy
from tests.support.commands import ROOT

FINISHED = ROOT / "examples/tutorial_bot/bot.py"


def examples(page):
    return re.findall(r"^```python\n(.*?)^```", (ROOT / "docs" / page).read_text("utf-8"), re.M | re.S)


def test_the_sdks_examples_run_and_use_every_public_class_that_a_bot_makes():
    names = {}
    for number, example in enumerate(examples("sdk.md"), 1):
        exec(compile(example, f"example {number} of sdk.md", "exec"), names)
    assert set(sdk.__all__) - names.keys() == {"MatchEnd", "MatchResult", "MatchStart"}


def test_the_tutorials_steps_add_up_to_the_finished_bot():
    *steps, _test = examples("tutorial.md")
    assert "\n\n".join(steps) == FINISHED.read_text("utf-8")


def test_the_tutorials_own_test_passes():
    names = runpy.run_path(FINISHED)
    exec(examples("tutorial.md")[-1].replace("from bot import Tutorial", ""), names)
    names["test_it_beats_random_play"]()


def test_the_tutorials_bot_beats_greedy():
    tutorial = runpy.run_path(FINISHED)["Tutorial"]
    ranks = [sdk.play_match("epervier", [tutorial(), Greedy()], seed=seed).ranks for seed in range(12)]
    assert ranks.count((1, 2)) > ranks.count((2, 1))
