import hashlib
import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests.support.commands import referee, referee_json, refused
from tests.support.folders import matches, quick_bot, results, sdk_bot, tournament

SHORT = {"max_turns": 6}
WIDE = ("--move-ms", 20_000)


@pytest.mark.long
@pytest.mark.parametrize("keys", [{"seats": 2}, {"seats": 3, "seatings": "all"}], ids=["two", "three"])
def test_identical_deterministic_bots_tie_exactly(keys):
    twin = quick_bot("twin", "moves[len(moves) // 2]")
    referee("run", tournament(bots=[twin, twin, "greedy"], options=SHORT, **keys))
    one, other = (row for row in results()["standings"] if "twin" in row["bot"])
    assert all(one[key] == other[key] for key in ("rank", "score", "rating", "totals"))
    assert one["separated_from_next"] is False


@pytest.mark.long
def test_a_bot_that_memorises_dice_never_meets_them_again():
    memorise = """
        if not turn.last_charge_ms:
            with open(os.environ["REFEREE_SCRATCH"] + "/seen", "a+") as seen:
                seen.seek(0)
                self.known, self.rolls = seen.read().split("\\n"), []
        self.rolls += [tuple(e.epervier.roll.dice) for e in turn.events if e.epervier.HasField("roll")]
        if len(self.rolls) >= 5 and self.known is not None:
            assert str(self.rolls[:5]) not in self.known, "I know the rest of these dice"
            print(self.rolls[:5], file=open(os.environ["REFEREE_SCRATCH"] + "/seen", "a"), flush=True)
            self.known = None
        return turn.moves[0]
    """
    referee(
        "run",
        tournament(bots=[sdk_bot("elephant", memorise), quick_bot("a"), quick_bot("b")], deals=3),
        "--jobs",
        1,
    )
    assert [match["faults"] for match in matches()] == [[]] * 18


@pytest.mark.long
def test_a_tournament_goes_on_until_its_intervals_are_narrow_enough_or_its_budget_is_spent():
    bots = [quick_bot("a", "moves[len(moves) // 2]"), quick_bot("b", "moves[len(moves) // 3]")]
    referee("run", tournament(bots=bots, interval_width=200, max_deals=200))
    low, high = results()["standings"][0]["interval"]
    assert high - low < 200
    assert 4 < results()["matches"] < 400
    referee("verify", "results/cup")
    referee("run", tournament(bots=bots, interval_width=1, max_deals=9))
    assert (results()["matches"], results()["complete"]) == (18, True)


def test_a_knockout_ranks_by_how_far_each_went():
    referee("run", tournament(format="Knockout", bots=[quick_bot("a", "moves[0]"), "random", "greedy"]))
    assert [(row["rank"], row["points"]) for row in results()["standings"]] == [(1, 2), (2, 1), (3, 0)]
    assert results()["standings"][0]["bot"] == "greedy"
    referee("verify", "results/cup")


def test_a_dry_run_counts_and_plays_nothing():
    cup = tournament(seats=3, bots=["random"] * 5, deals=10, clock={"move_ms": 980})
    shown = referee("run", cup, "--dry-run", "--jobs", 1).stdout
    assert "300 matches" in shown
    assert "8 hours for matches of usual length" in shown
    assert not Path("results").exists()


def test_verify_checks_the_seed_every_match_the_schedule_and_the_standings():
    referee("run", tournament(seed=None, options=SHORT))
    assert hashlib.sha256(results()["seed"].encode()).hexdigest() == results()["seed_hash"]
    assert len(results()["seed"]) == 64

    def caught(change):
        shutil.rmtree("copy", ignore_errors=True)
        shutil.copytree("results/cup", "copy")
        if isinstance(change, str):
            with closing(sqlite3.connect("copy/arena.db")) as db, db:
                db.execute(change)
        else:
            Path("copy", change[0]).write_text(Path("copy", change[0]).read_text().replace(*change[1:], 1))
        return referee("verify", "copy", status=1).stdout

    assert "standings is not" in caught(("results.json", '"rank": 1', '"rank": 2'))
    assert "interval_method" in caught(("results.json", '"interval_method": 2', '"interval_method": 1'))
    assert "line 1 of matches.jsonl" in caught(("matches.jsonl", '"deal":1', '"deal":2'))
    assert "standings.csv" in caught(("standings.csv", "1,greedy", "1,random"))
    assert "seed_hash" in caught(("dice.json", results()["seed_hash"], "0"))
    assert "match " in caught("UPDATE matches SET answers = (SELECT answers FROM matches WHERE rowid = 1)")
    assert "match " in caught("UPDATE matches SET seed = zeroblob(32)")
    assert "is missing" in caught("DELETE FROM matches WHERE rowid = 2")
    assert "of the schedule" in caught("DELETE FROM schedule WHERE position = 2")
    assert "not deal 1 of the seed" in caught("UPDATE facts SET json = json_set(json, '$.seed.value', 'x')")


@pytest.mark.long
def test_compare_passes_a_stronger_bot_whatever_the_jobs_and_fails_a_weaker_one():
    words = ("--elo1", 100, "--seed", 1, *WIDE)
    verdict = referee_json("compare", "greedy", "random", *words, "--jobs", 1, "--out", "kept")
    assert verdict == referee_json("compare", "greedy", "random", *words, "--jobs", 3)
    assert (verdict["verdict"], verdict["llr"] > 2.94, verdict["elo"] > 100) == ("pass", True, True)
    assert f"verified {2 * sum(verdict['pentanomial'])} matches" in referee("verify", "kept").stdout
    assert "FAIL" in referee("compare", "random", "greedy", *words, status=1).stdout


@pytest.mark.long
def test_compare_stops_by_itself_on_identical_bots_and_when_nothing_varies():
    twin = quick_bot("twin", "moves[0]")
    same = referee_json("compare", twin, twin, "-o", "max_turns=3", *WIDE, status=1)
    assert (same["verdict"], same["elo"], same["pentanomial"][2]) == ("fail", 0, same["pairs"])
    options = ("--game", "strategie", "-o", "mode=quick", "-o", "quiet_turns=2", *WIDE)
    stuck = referee_json("compare", twin, quick_bot("other", "moves[-1]"), *options, status=1)
    assert (stuck["verdict"], stuck["pairs"], stuck["elo_margin"]) == ("inconclusive", 51, None)
    json.dumps(stuck, allow_nan=False)
    assert "two sides" in refused("compare", twin, twin, "--game", "strategie", "-o", "mode=three")


def test_a_bot_that_never_moves_is_last_and_holds_up_no_run():
    dead, keys = (
        quick_bot("dead", "sys.exit()"),
        {"game": "strategie", "options": {"mode": "quick"}},
    )
    referee("run", tournament(bots=["greedy", dead], deals=5, interval_width=2000, **keys))
    assert (results()["deals"], results()["standings"][1]["bot"]) == (5, "dead")
    assert results()["standings"][1]["interval"][1] < 0


def test_a_gauntlet_keeps_its_challenger_or_does_not_run():
    quick_bot("bots/copycat", name="hawk")
    referee("run", tournament(format="gauntlet", bots=[quick_bot("hawk"), "bots/*"], deals=1, options=SHORT))
    assert {row["bot"] for row in results()["standings"]} == {"hawk", "hawk (copycat)"}
    assert "holds a tournament" in refused("compare", "hawk", "random", "--out", "results/cup")
    tournament(format="gauntlet", bots=[quick_bot("hawk", build="false"), "bots/*", "random"])
    assert 'no bot named "hawk" is entered' in refused("run", "cup.toml")
