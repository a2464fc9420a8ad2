"""Games that are played for a payoff, from the commands that users run."""

import csv
import json
import shutil
from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest

from referee.tournament.pairs import Pair
from referee.tournament.sequential_test import SequentialTest
from tests.support.commands import referee, referee_json, refused
from tests.support.folders import matches, quick_bot, results, sdk_bot, stored, tournament
from tests.support.matches import scheduled_match
from tests.support.tallies import result

pytest.importorskip("pyspiel")

KUHN, LEDUC = "openspiel:kuhn_poker", "openspiel:leduc_poker"
TEXT = "turn['view']['plain']['text']"
WIDE_CLOCK = ("--move-ms", 20_000, "--start-ms", 60_000)


def bot(name, choice):
    return quick_bot(name, choice, games=["openspiel:*"])


def leduc_bots():
    """The maniac wins most of the hands, and the other most of the chips."""
    king = f"'Private: 4' in {TEXT} or 'Private: 5' in {TEXT}"
    return [bot("maniac", "moves[-1]"), bot("tight", f"moves[-1 if {king} else 0]")]


def order(folder="results/cup"):
    return [row["bot"] for row in results(folder)["standings"]]


def test_poker_is_ranked_by_chips_unless_the_file_asks_for_wins():
    output = referee("run", tournament(game=LEDUC, bots=leduc_bots(), deals=200)).stdout
    chips = Counter()
    for match in matches():
        chips.update(dict(zip(match["bots"], match["payoffs"], strict=True)))
    tight, maniac = results()["standings"]
    assert (results()["ranked_by"], tight["bot"], tight["separated_from_next"]) == ("payoff", "tight", True)
    assert tight["payoff"] == pytest.approx(chips["tight"] / 400)
    assert 0 < tight["payoff_interval"][0] < tight["payoff"] < tight["payoff_interval"][1]
    assert maniac["score"] > 0.6
    assert maniac["interval"][0] > 0
    shown = f"{tight['payoff']:+.2f}"
    for text in (
        output,
        *(Path("results/cup", name).read_text() for name in ("summary.md", "site/index.html")),
    ):
        assert shown in text
    with Path("results/cup/standings.csv").open(encoding="utf-8-sig") as file:
        assert float(next(csv.DictReader(file))["payoff"]) == tight["payoff"]

    referee("run", tournament(game=LEDUC, bots=leduc_bots(), deals=200, rank_by="wins"))
    assert (order(), stored()) == (["maniac", "tight"], 400)
    referee("verify", "results/cup")


def test_a_game_without_payoffs_cannot_be_ranked_by_them():
    assert "rank_by: Épervier has no payoffs" in refused("run", tournament(rank_by="payoff"))
    assert "--by: Épervier has no payoffs" in refused("compare", "greedy", "random", "--by", "payoff")


@pytest.mark.parametrize("format", ["swiss", "knockout", "gauntlet"])
def test_every_format_goes_by_the_chips(format):
    bots = [*leduc_bots(), bot("folder", "moves[0]")]
    referee("run", tournament(game=LEDUC, bots=bots, deals=100, format=format))
    assert results()["ranked_by"] == "adjusted_payoff"
    assert order().index("tight") < order().index("maniac")
    referee("verify", "results/cup")


def test_a_bot_that_crashes_in_place_of_folding_gains_nothing():
    honest = bot("honest", f"'Pass' if {TEXT}[0] == '0' else 'Bet'")
    crasher = bot("crasher", f"'nonsense' if {TEXT}[0] == '0' else 'Bet'")
    referee("run", tournament(game=KUHN, bots=[honest, crasher], deals=12))
    forfeited = [match for match in matches() if match["forfeits"]]
    assert forfeited
    for match in forfeited:
        other = 2 - match["forfeits"][0]
        assert match["payoffs"][other] == match["details"]["returns"][other]
    assert all(match["payoffs"][match["forfeits"][0] - 1] == -2 for match in forfeited)
    assert order() == ["honest", "crasher"]


def test_compare_goes_by_the_chips_unless_told_otherwise():
    maniac, tight = leduc_bots()
    words = ("compare", tight, maniac, "--game", LEDUC, "--seed", 1, "--elo1", 60, *WIDE_CLOCK)
    outcome = referee_json(*words)
    assert (outcome["by"], outcome["verdict"]) == ("payoff", "pass")
    assert outcome["lead"] == pytest.approx(2 * outcome["payoff"], abs=1e-5)
    assert "FAIL: tight is weaker" in referee(*words, "--by", "wins", status=1).stdout


def hanabi_bots():
    """In this tiny game, two bots that both take the second action always score 8."""
    return [bot("safe", "moves[1]"), bot("safe-too", "moves[1]"), bot("rash", "moves[0]")]


def test_a_cooperative_game_is_ranked_by_the_payoff_with_all_partners():
    keys = {"game": "openspiel:tiny_hanabi", "bots": hanabi_bots(), "deals": 30}
    referee("run", tournament(**keys))
    assert [(row["bot"], row["rank"]) for row in results()["standings"]] == [
        ("safe", 1),
        ("safe-too", 1),
        ("rash", 3),
    ]
    assert "cooperative" in refused("run", tournament(**keys, format="knockout"))


def test_in_a_cooperative_game_compare_has_each_bot_play_with_itself():
    safe, _, rash = hanabi_bots()
    flags = ("--game", "openspiel:tiny_hanabi", "--seed", 1, "--elo1", 100, "--out", "out", *WIDE_CLOCK)
    outcome = referee_json("compare", safe, rash, *flags)
    assert (outcome["verdict"], outcome["payoff"]) == ("pass", 8)
    assert {tuple(match["bots"]) for match in matches("out")} == {("safe", "safe"), ("rash", "rash")}
    referee("verify", "out")


def test_in_a_cooperative_game_a_bot_that_fails_to_start_pays_for_it():
    rules = scheduled_match("openspiel:tiny_hanabi").config.rules
    test = SequentialTest(rules, ("new", "old"), "payoff", 0, 20, max_pairs=1)
    failed = replace(result(1, ("new", "new"), (0, 0)), ranks=(2, 2), forfeits=(1, 2))
    test.add(Pair((failed, result(1, ("old", "old"), (8, 8))), [-8]))
    assert (test.pairs, test.lead.value) == (1, -8)


def test_where_all_can_lose_together_the_gate_sees_a_bot_that_makes_them():
    keys = {"game": "openspiel:matrix_sh", "deals": 40}
    mostly_stag = "moves[turn['id'] % 10 == 0]"
    cup = tournament(bots=[bot("mine", mostly_stag), bot("other", mostly_stag)], **keys)
    referee("run", cup)
    shutil.copy("results/cup/results.json", "baseline.json")
    bot("mine", "moves[1]")
    output = referee("run", cup, "--baseline", "baseline.json", status=1).stdout
    assert "mine is significantly worse" in output
    assert "other is significantly worse" not in output


def test_the_baseline_gate_goes_by_the_chips():
    cup = tournament(game=LEDUC, bots=leduc_bots(), deals=300)
    referee("run", cup)
    shutil.copy("results/cup/results.json", "baseline.json")
    bot("tight", "moves[0]")
    output = referee("run", cup, "--baseline", "baseline.json", status=1).stdout
    assert "tight is significantly worse than in the baseline" in output
    assert "a match in payoff" in output

    baseline = json.loads(Path("baseline.json").read_text())
    del baseline["standings"][0]["payoff"]
    Path("baseline.json").write_text(json.dumps(baseline))
    assert "`referee report` on its folder adds them" in refused("run", cup, "--baseline", "baseline.json")


@pytest.mark.long
def test_tune_goes_by_the_chips():
    """Calling with a jack loses the hand just as folding does, and one more chip."""
    choose = """
        from referee.sdk import plain_data
        card = plain_data(turn.view)["text"][0]
        calls = plain_data(turn.view)["text"][1:] != "11"
        loose = card == "0" and calls and self.random.random() < self.match.parameters["calls"]
        return "Bet" if card != "0" or loose else "Pass"
    """
    parameters = {"calls": {"value": 0.5, "min": 0.0, "max": 1.0}}
    mine = sdk_bot("mine", choose, games=["openspiel:*"], parameters=parameters)
    outcome = referee_json("tune", mine, "--game", KUHN, "--pairs", 60, "--seed", 1, "--jobs", 1, *WIDE_CLOCK)
    assert (outcome["by"], outcome["test"]["by"]) == ("payoff", "payoff")
    assert outcome["parameters"]["calls"] < 0.5
