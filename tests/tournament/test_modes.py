from collections import Counter

import pytest

from tests.support.commands import referee, referee_json
from tests.support.folders import matches, results, sdk_bot, tournament


def run(mode, **keys):
    referee("run", tournament(game="strategie", options={"mode": mode, "quiet_turns": 10}, **keys))
    referee("verify", "results/cup")
    return matches()


def test_in_three_each_bot_takes_the_centre_equally_often():
    played = run("three", bots=["greedy", "random", "random"], deals=1)
    assert Counter(match["bots"][1] for match in played) == {"greedy": 1, "random": 1, "random (2)": 1}


@pytest.mark.long
def test_in_teams_a_bot_partners_a_copy_of_itself_unless_partners_are_mixed():
    assert [match["bots"] for match in run("teams", deals=1)] == [
        ["greedy", "random"] * 2,
        ["random", "greedy"] * 2,
    ]
    assert [row["matches"] for row in results()["standings"]] == [2, 2]
    played = run("teams", bots=["random"] * 4, partners="mixed", deals=1)
    assert [len(set(match["bots"])) for match in played] == [4] * 4


def test_a_team_forfeits_together():
    cheat = sdk_bot("cheat", "return 'flag@z9'")
    bots = ("random", "random", cheat, "random")
    result = referee_json("match", "strategie", *bots, "-o", "mode=teams", "--move-ms", 20_000)
    assert (result["ranks"], result["forfeits"]) == ([3, 1, 3, 1], [1, 3])
    assert [(fault["seat"], fault["reason"]) for fault in result["faults"]] == [(3, "illegal")]


@pytest.mark.long
def test_greedy_beats_random_in_nine_decided_quick_games_out_of_ten():
    referee("run", tournament(game="strategie", options={"mode": "quick"}, deals=15))
    winners = [m["bots"][m["ranks"].index(1)] for m in matches() if m["details"]["winners"]]
    assert len(winners) >= 20
    assert winners.count("greedy") >= 0.9 * len(winners)
