"""Results folders, records and leagues that a release made, in the hands of the present referee.

The bots are the tests' own where they can be, since a built-in bot with a new version rightly plays again.
"""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.releases.history import RELEASES
from tests.releases.snapshots import StoredRows, counts_of, without_new_keys
from tests.support.commands import referee, referee_json, wait_for
from tests.support.folders import matches, quick_bot, results, sdk_bot, stored, tournament
from tests.support.machine import needs

pytestmark = pytest.mark.long

CUP = "results/cup"
WIDE_CLOCK = ("--move-ms", 20_000, "--start-ms", 60_000)
EPERVIER = {"game": "epervier", "options": {"max_turns": 6}}
THREE = {"game": "strategie", "options": {"mode": "three", "quiet_turns": 10}}
NO_ANALYSIS = {"site": {"replays": 0}}  # in words that every release knows
TOURNAMENTS = {
    "epervier round robin": EPERVIER | {"seats": 3, "seed": None},
    "epervier knockout": EPERVIER | {"format": "knockout"},
    "strategie three": THREE | {"seed": None},
    "strategie swiss": {"game": "strategie", "options": {"quiet_turns": 10}, "format": "swiss", "rounds": 2},
}


def varied_bot(name, step):
    """It picks from all over the list of moves, so its matches depend on the order of that list."""
    return quick_bot(name, f"moves[turn['id'] * {step} % len(moves)]")


def outputs(folder):
    return {"results": counts_of(results(folder)), "matches": matches(folder)}


def assert_opens_and_verifies(folder):
    """The present referee must write the same outputs from the store as the release did."""
    before = outputs(folder)
    assert f"verified {len(before['matches'])} matches" in referee("verify", folder).stdout
    referee("replay", folder, before["matches"][0]["id"])
    for name in "results.json", "matches.jsonl":
        Path(folder, name).unlink()
    referee("report", folder)
    assert without_new_keys(outputs(folder), before) == before


@needs("bwrap")
def test_the_old_command_its_workers_and_its_sandboxed_bots_import_the_old_package(old, monkeypatch):
    teller = sdk_bot("teller", "print(sys.modules['referee'].__file__, file=sys.stderr); return 'z9'")
    bots = [teller, quick_bot("other")]
    cup = tournament(for_a_release=True, bots=bots, deals=1, sandbox="required", **NO_ANALYSIS)
    monkeypatch.setenv("PYTHONVERBOSE", "1")  # the command and its workers then name each file they import
    imports = old.run("run", cup).stderr
    packages = re.findall(r"code object from '?(.*/referee)/(?:__pycache__/)?__init__\.", imports)
    assert len(packages) >= 2, "the command and a worker each import the package"
    assert all(Path(package).is_relative_to(old.release.environment) for package in packages)
    match = matches()[0]
    assert match["containment"]["sandbox"] == "bubblewrap"
    assert match["faults"][0]["stderr"].startswith(str(old.release.environment))


@pytest.mark.parametrize("keys", TOURNAMENTS.values(), ids=TOURNAMENTS)
def test_a_finished_tournament_verifies_and_has_nothing_left_to_play(old, keys):
    slips_once = quick_bot("slips", "'z9' if turn['id'] == 1 else moves[-1]")
    bots = [varied_bot("ann", 7), varied_bot("bob", 11), slips_once]
    cup = tournament(for_a_release=True, bots=bots, deals=1, tolerated_faults=1, **keys)
    old.run("run", cup)
    rows, before = StoredRows(CUP), outputs(CUP)
    assert any(match["faults"] for match in before["matches"])

    assert_opens_and_verifies(CUP)
    referee("run", cup)
    rows.assert_unchanged()
    assert without_new_keys(outputs(CUP), before) == before
    referee("verify", CUP)


@pytest.mark.parametrize("old", RELEASES[1:2], ids=lambda release: release.version, indirect=True)
def test_a_tuning_run_is_found_again_and_goes_on_without_cpu_limits(old):
    bot = quick_bot("mine", parameters={"risk": {"value": 1.0, "min": 0.0, "max": 2.0}})
    words = ("tune", bot, "--pairs", 4, "--seed", 1, "-o", "max_turns=2", *WIDE_CLOCK)
    old.run(*words)
    (folder,) = Path("results").iterdir()
    rows = StoredRows(folder)
    assert "goes on with cores = 0 and pause_outside_turn = false" in referee(*words).stderr
    assert list(Path("results").iterdir()) == [folder]
    rows.assert_unchanged()


def test_more_deals_are_played_under_the_cpu_limits_that_the_tournament_began_with(old):
    bots = [varied_bot("ann", 7), varied_bot("bob", 11)]
    old.run("run", tournament(for_a_release=True, bots=bots, deals=1, **EPERVIER, **NO_ANALYSIS))
    rows = StoredRows(CUP)
    referee("run", tournament(bots=bots, deals=2, **EPERVIER))
    assert (rows.lost(), rows.added()) == (0, 2)
    assert not any({"cores", "pause_outside_turn"} & match["containment"].keys() for match in matches())


def test_the_comparison_of_rows_notices_matches_that_are_played_again(old):
    bots = [quick_bot("fair"), quick_bot("cheat", "'z9'")]
    cup = tournament(for_a_release=True, bots=bots, deals=1, **NO_ANALYSIS)
    old.run("run", cup)
    rows = StoredRows(CUP)
    referee("run", cup, "--retry-faults")
    assert stored() == rows.lost() == len(rows.rows) == 2


@pytest.mark.parametrize("keys", [EPERVIER | {"seats": 3}, THREE], ids=["epervier", "strategie three"])
def test_a_killed_run_goes_on_with_its_own_seed_and_rules(old, keys):
    # Under the old referee this bot hangs in its second match, so the run cannot end before it is killed.
    hanging = f"""
        self.seeds = getattr(self, "seeds", set()) | {{self.match.seed}}
        if len(self.seeds) > 1 and sys.prefix == {str(old.release.environment)!r}:
            time.sleep(600)
        return self.random.choice(turn.moves)
    """
    bots = [sdk_bot("hanging", hanging), varied_bot("ann", 7), varied_bot("bob", 11)]
    keys = keys | {"bots": bots, "seed": None, "clock": {"move_ms": 600_000, "start_ms": 60_000}, "deals": 3}
    with old.running("run", tournament(for_a_release=True, **keys)):
        wait_for(stored)
    rows = StoredRows(CUP)
    old.run("report", CUP)
    before = results()
    assert not before["complete"]

    referee("verify", CUP)
    referee("run", tournament(**keys))
    assert (rows.lost(), rows.added()) == (0, before["scheduled"] - len(rows.rows))
    after = results()
    assert after["complete"]
    assert after["matches"] == stored()
    for key in "seed_hash", "rules_version", "options":
        assert without_new_keys(after[key], before[key]) == before[key]
    referee("verify", CUP)


def test_a_comparison_verifies_and_reaches_the_same_outcome_without_playing(old):
    bots = varied_bot("new", 7), varied_bot("base", 11)
    flags = ("--max-pairs", 3, "--seed", 1, "-o", "max_turns=6", *WIDE_CLOCK)
    words = ("compare", *bots, "--out", "compared", *flags)
    before = json.loads(old.run(*words, "--json", status=1).stdout)  # three pairs are too few to pass
    rows = StoredRows("compared")

    assert_opens_and_verifies("compared")
    for key in "elo", "los":  # three pairs may be a clean sweep, which has neither
        del before[key]
    assert without_new_keys(referee_json(*words, status=1), before) == before
    rows.assert_unchanged()


@pytest.mark.parametrize("game", [["epervier"], ["strategie", "-o", "mode=three"]], ids=lambda game: game[0])
def test_the_record_of_a_whole_match_verifies_and_can_be_shown(old, game):
    old.run("match", *game, *["greedy"] * 3, "--seed", 1, "--record", "record.json", *WIDE_CLOCK)
    assert "verified 1 match" in referee("verify", "record.json").stdout
    referee("replay", "record.json", "--html", "replay.html")
    assert Path("replay.html").exists()


def test_the_ratings_of_epervier_are_those_that_the_release_gave(old):
    bots = [varied_bot("ann", 7), varied_bot("bob", 11), varied_bot("cat", 13)]
    keys = {"bots": bots, "deals": 20, "options": {"max_turns": 40}}
    old.run("run", tournament(for_a_release=True, **keys, **NO_ANALYSIS))
    before = results()["standings"]
    referee("report", CUP)
    for was, now in zip(before, results()["standings"], strict=True):
        assert (now["bot"], now["rating"], now["interval"]) == (was["bot"], was["rating"], was["interval"])
        for role, strength in was["roles"].items():
            assert now["roles"][role]["value"] == pytest.approx(strength["value"], abs=0.0011)


@pytest.mark.parametrize("keys", [{}, {"format": "swiss"}, {"interval_width": 150}], ids=str)
@pytest.mark.parametrize("old", RELEASES[1:2], ids=lambda release: release.version, indirect=True)
def test_poker_is_ranked_by_its_chips_without_playing_again(old, keys, caplog):
    king = "'Private: 4' in (text := turn['view']['plain']['text']) or 'Private: 5' in text"
    choices = {"maniac": "moves[-1]", "tight": f"moves[-1 if {king} else 0]", "folder": "moves[0]"}
    bots = [quick_bot(name, choice, games=["openspiel:*"]) for name, choice in choices.items()]
    cup = tournament(game="openspiel:leduc_poker", bots=bots, deals=100, **keys)
    old.run("run", cup)
    rows = StoredRows(CUP)
    assert results()["standings"][0]["bot"] == "maniac"

    referee("verify", CUP)
    assert caplog.text.count("`referee report` writes") == 1
    referee("report", CUP)
    assert results()["standings"][0]["bot"] == "tight"
    referee("verify", CUP)
    assert caplog.text.count("`referee report` writes") == 1
    if "interval_width" not in keys:  # the corrected intervals may ask for more deals
        referee("run", cup)
        rows.assert_unchanged()


def run_league_script(variables, status=0):
    done = subprocess.run(["sh", "league.sh"], cwd="league", env=variables, capture_output=True, text=True)
    assert done.returncode == status, done.stdout + done.stderr
    return done


@needs("bwrap")
def test_a_league_goes_on_with_its_old_script_or_says_how_to_upgrade(old):
    old.run("init", "league")
    settings = Path("league/league.toml")
    text = re.sub(r"deals = \d+", "deals = 1", settings.read_text())
    settings.write_text(re.sub(r"move_ms = \d+", "move_ms = 20000\nstart_ms = 60000", text))
    run_league_script(old.variables())
    folder = "league/results"
    rows, before = StoredRows(folder), results(folder)
    assert_opens_and_verifies(folder)

    variables = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    if old.release.version == "0.1.0":  # its script would leak the seed; test_league.py takes the step
        assert "referee init . --upgrade" in run_league_script(variables, status=2).stderr
        rows.assert_unchanged()
        return
    run_league_script(variables)
    old_hashes = {row["bot"]: row["hash"] for row in before["standings"]}
    changed = {row["bot"] for row in results(folder)["standings"] if row["hash"] != old_hashes[row["bot"]]}
    assert changed <= {"greedy", "random"}, "only a built-in bot may have a new version"
    due = [match for match in matches(folder) if changed.intersection(match["bots"])]
    assert (rows.lost(), rows.added()) == (0, len(due))
    assert results(folder)["seed"] == before["seed"]
    referee("verify", folder)
