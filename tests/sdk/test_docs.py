"""The examples of the SDK's page and of the tutorial run, and do what the pages say."""

import re
import runpy
import shlex
import tomllib
from pathlib import Path

import pytest

from referee import sdk
from referee.bots.greedy import Greedy
from tests.support.commands import ROOT, referee
from tests.support.pages import code_blocks

FINISHED = ROOT / "examples/tutorial_bot/bot.py"


def examples(page):
    return re.findall(r"^```python\n(.*?)^```", (ROOT / "docs" / page).read_text("utf-8"), re.M | re.S)


def test_the_sdks_examples_run_and_use_every_public_class_that_a_bot_makes():
    names = {}
    for number, example in enumerate(examples("reference/sdk.md"), 1):
        exec(compile(example, f"example {number} of sdk.md", "exec"), names)
    assert set(sdk.__all__) - names.keys() == {"MatchEnd", "MatchResult", "MatchStart"}


def test_the_tutorials_steps_add_up_to_the_finished_bot():
    *steps, _test = examples("authors/tutorial.md")
    assert "\n\n".join(steps) == FINISHED.read_text("utf-8")


def test_the_tutorials_own_test_passes():
    names = runpy.run_path(FINISHED)
    exec(examples("authors/tutorial.md")[-1].replace("from bot import Tutorial", ""), names)
    names["test_it_beats_random_play"]()


def test_the_tutorials_bot_beats_greedy():
    tutorial = runpy.run_path(FINISHED)["Tutorial"]
    ranks = [sdk.play_match("epervier", [tutorial(), Greedy()], seed=seed).ranks for seed in range(12)]
    assert ranks.count((1, 2)) > ranks.count((2, 1))


@pytest.mark.long
@pytest.mark.timeout(480)
def test_the_tutorials_commands_take_the_kit_from_losing_to_beating_greedy():
    def run(line):
        words = shlex.split(line)[1:]
        words += ["--jobs", 2] * (words[0] in ("tune", "compare"))  # they take most of the time
        return referee(*words, *["--move-ms", 20_000] * (words[0] not in ("new", "analyse")), status=None)

    page = ROOT / "docs/authors/tutorial.md"
    lose, check, tune, compare = ([*block.splitlines()] for block in code_blocks(page, "sh"))
    _, checked, played, analysed = map(run, lose)
    assert (checked.returncode, analysed.returncode) == (0, 0)
    assert "Ranking: 1. greedy" in played.stdout
    assert "5. mine lost" in analysed.stdout
    (before,) = map(run, check)
    assert before.returncode == 1

    Path("mine/bot.py").write_text("\n\n".join(examples("authors/tutorial.md")[:-1]))
    (tuned,) = map(run, tune)
    assert "PASS: tuned is stronger" in tuned.stdout
    line, manifest = tuned.stdout.splitlines()[-1], Path("mine/bot.toml")
    assert tomllib.loads(line)["caution"]["value"] == pytest.approx(
        tomllib.loads(code_blocks(page, "toml")[0])["caution"]["value"], abs=0.4
    )
    manifest.write_text(re.sub("^caution = .*", line, manifest.read_text(), flags=re.M))

    after, compared = map(run, compare)
    assert after.stdout.count("FAILED") < before.stdout.count("FAILED")
    assert "PASS: mine is stronger than greedy" in compared.stdout
