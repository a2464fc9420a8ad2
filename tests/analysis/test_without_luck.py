"""`compare --by points`, luck-adjusted strengths, and strengths that cannot be determined."""

import csv
import json
from pathlib import Path
from statistics import fmean

import pytest

from referee.games.epervier.expert.evaluator import EpervierEvaluator
from tests.support.commands import referee, referee_json, refused
from tests.support.folders import quick_bot, results, tournament
from tests.support.played import played

WIDE_CLOCK = ("--move-ms", 20_000, "--start-ms", 60_000)
SHORT = {"options": {"max_turns": 6}}


def standings_csv():
    return list(
        csv.DictReader(Path("results/cup/standings.csv").read_text(encoding="utf-8-sig").splitlines())
    )


@pytest.mark.long
def test_compare_by_points_tests_the_margin_less_the_luck_that_analyse_reports():
    found = referee_json(
        "compare",
        "greedy",
        "random",
        "--by",
        "points",
        "--seed",
        1,
        "--max-pairs",
        12,
        "--elo1",
        100,
        "--out",
        "out",
        *WIDE_CLOCK,
    )
    greedy = referee_json("analyse", "out", "--bot", "greedy", "--worst", 0)["bots"]["greedy"]
    assert (found["verdict"], found["by"], greedy["matches"]) == ("pass", "points", 2 * found["pairs"])
    assert found["points"] == pytest.approx((greedy["lead"] - greedy["luck"]) / greedy["matches"], abs=0.002)
    assert found["points"] > found["points_margin"] > 0


@pytest.mark.long
def test_a_bot_that_forfeits_fails_by_points():
    flags = ("--by", "points", "--seed", 1, "--max-pairs", 12, "--elo1", 100, *WIDE_CLOCK)
    done = referee("compare", quick_bot("bad", "'no move'"), "greedy", *flags, status=1)
    assert "FAIL: bad is weaker than greedy" in done.stdout
    assert "with the luck taken out" in done.stdout


@pytest.mark.long
def test_luck_adjusted_strengths_stand_beside_the_books_results(monkeypatch):
    keys = {"bots": [quick_bot("first"), quick_bot("last", "moves[-1]"), "greedy"], "deals": 3, **SHORT}
    referee("run", tournament(**keys))
    before = results()
    assert "without luck" in referee("run", tournament(**keys, luck_adjusted=True)).stdout
    after, analysed = results(), referee_json("analyse", "results/cup", "--worst", 0)["matches"]
    assert after["titles"] == before["titles"]
    shifts = []
    for row, earlier in zip(after["standings"], before["standings"], strict=True):
        assert row | {"luck_adjusted_roles": {}} == earlier
        seats = [
            (match["luck"], match["bots"].index(row["bot"]))
            for match in analysed
            if row["bot"] in match["bots"]
        ]
        mean = fmean(luck for match in analysed for luck in match["luck"])
        scored = fmean(luck[seat] for luck, seat in seats) - mean
        conceded = fmean(luck[1 - seat] for luck, seat in seats) - mean
        shifts.append(row["roles"]["attacker"]["value"] - row["luck_adjusted_roles"]["attacker"]["value"])
        # The least-squares solution for a round robin of three.
        assert shifts[-1] == pytest.approx((4 * scored + 2 * conceded) / 3, abs=0.02)
    assert max(shifts) > 0.04
    hawk = after["standings"][0]["luck_adjusted_roles"]["hawk"]["value"]
    assert float(standings_csv()[0]["hawk_luck_adjusted_strength"]) == hawk
    assert "Without luck" in Path("results/cup/site/index.html").read_text(encoding="utf-8")

    referee("verify", "results/cup")
    after["standings"][0]["luck_adjusted_roles"]["hawk"]["value"] += 1
    Path("results/cup/results.json").write_text(json.dumps(after))
    assert "standings is not what" in referee("verify", "results/cup", status=1).stdout
    monkeypatch.setattr(EpervierEvaluator, "version", EpervierEvaluator.version + 1)
    referee("verify", "results/cup")  # a later evaluator cannot check this one's figures


def test_the_setting_is_refused_for_a_game_with_no_roles():
    assert "luck_adjusted: is for a game with roles" in refused(
        "run", tournament(game="strategie", luck_adjusted=True)
    )


@pytest.mark.parametrize(
    ("bots", "keys", "determined"),
    [
        ("ab", {}, False),
        ("abcd", {"format": "gauntlet"}, False),
        ("abcd", {"format": "gauntlet", "challengers": ["a", "b"]}, False),
        ("abcd", {"format": "gauntlet", "seats": 3}, True),
        ("abc", {}, True),
    ],
)
def test_strengths_that_the_schedule_cannot_determine_are_unknown(bots, keys, determined):
    folder = played(list(bots), deals=5, **SHORT, **keys)
    for row in results()["standings"]:
        for strength in row["roles"].values():
            assert strength["determined"] == (strength["interval"] is not None) == determined
    assert all(bool(row["attacker_strength"]) == determined for row in standings_csv())
    assert ("unknown" in referee("report", folder).stdout) != determined
    for page in folder / "site/index.html", next((folder / "site/bots").iterdir()):
        assert ("<td>unknown</td>" in page.read_text(encoding="utf-8")) != determined
    referee("verify", folder)
