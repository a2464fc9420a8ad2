"""`referee tune`, with real bots."""

import json
import shutil
import sqlite3
import tomllib
from collections import defaultdict
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import pytest

from referee.authoring.tuning.plan import make_plan
from referee.authoring.tuning.plot import plot_course
from referee.authoring.tuning.run import tune_bot
from referee.match.record_file import read_record, write_record
from referee.stats.spsa import Range, Spsa
from referee.store.opening import open_store
from referee.tournament.run import RunOptions
from tests.support.clusters import cluster
from tests.support.commands import ROOT, referee, referee_json, refused, running, wait_for
from tests.support.folders import quick_bot, stored
from tests.support.scripts import logged, script_bot

WIDE = ("--jobs", 1, "--move-ms", 20_000, "--start-ms", 60_000)
QUICK = ("--game", "connect-four", *WIDE)
RISK = {"risk": {"value": 1.0, "min": 0, "max": 2}}
# At depth 2 it fills a column. At any other it spreads its pieces, and loses to that.
DEEP = """
    print(json.dumps({"hello": {}}), flush=True)
    for line in sys.stdin:
        ((kind, body),) = json.loads(line).items()
        if kind == "match_start":
            depth, seat, turns = round(body["parameters"]["depth"]), body["seat"], 0
            log(body["parameters"])
        elif kind == "turn":
            turns += 1
            wanted = "17"[seat - 1] if depth == 2 else "246"[turns % 3]
            move = wanted if wanted in body["moves"] else body["moves"][0]
            print(json.dumps({"answer": {"id": body["id"], "move": move}}), flush=True)
    sys.exit()
"""


def peaked():
    return shutil.copytree(ROOT / "tests/bots/peaked", "peaked")


def deep_bot(start):
    parameters = {"depth": {"value": start, "min": 1, "max": 4}}
    return script_bot("deep", DEEP, games=["connect-four"], parameters=parameters)


def records(folder):
    with open_store(Path(folder)) as store:
        return list(store.records())


def course(folder):
    return json.loads(Path(folder, "tuning.json").read_text())["course"]


def test_what_cannot_be_tuned_is_refused_with_the_cause():
    assert "built in" in refused("tune", "greedy")
    assert "[parameters]\nrisk = {" in refused("tune", quick_bot("plain"))
    fixed = quick_bot("fixed", parameters={"risk": {"value": 1, "min": 1, "max": 1}})
    assert "min equals its max" in refused("tune", fixed)
    bot = quick_bot("mine", parameters=RISK)
    assert "two sides, and this one has 3" in refused("tune", bot, "--game", "strategie", "-o", "mode=three")
    assert "does not play connect-four" in refused("tune", bot, *QUICK)
    assert "inside the bot's folder" in refused("tune", bot, "--out", "mine/tuned")
    assert not Path("results").exists()


def test_a_process_gets_new_values_in_each_match_and_meets_no_deal_twice():
    script = """
        process = os.urandom(8).hex()
        def on_message(kind, body):
            if kind == "match_start":
                log([process, body["parameters"]])
    """
    parameters = RISK | {"fixed": {"value": 3, "min": 3, "max": 3}}
    bot = script_bot("deaf", script, games=["connect-four"], parameters=parameters)
    done = referee("tune", f"{bot},param.risk=0.9", "--pairs", 4, "--seed", 1, "--out", "out", *QUICK)
    assert "every pair was level" in done.stdout
    deals, risks = defaultdict(list), defaultdict(set)
    for record in records("out"):
        seen = [logged(record, seat=seat)[0] for seat in (1, 2)]
        assert sum(values["risk"] for _, values in seen) == pytest.approx(2 * 0.9)
        for process, values in seen:
            assert values["fixed"] == 3
            deals[process].append(record.result.deal)
            risks[process].add(values["risk"])
    assert all(len(met) == len(set(met)) for met in deals.values())
    assert max(map(len, risks.values())) == 2


def test_a_whole_number_is_tuned_to_its_neighbour_and_its_matches_can_be_rerun():
    done = referee("tune", deep_bot(1), "--pairs", 6, "--seed", 1, "--out", "out", *QUICK)
    assert "Only whole numbers are tried for depth." in done.stderr
    assert "depth = { value = 2, min = 1, max = 4 }" in done.stdout
    for record in records("out") + records("out/test"):
        assert list(record.parameters) == [logged(record, seat=seat)[0] for seat in (1, 2)]
        assert read_record(write_record(record)).parameters == record.parameters
    tested = records("out/test")[0]
    seat = tested.result.bots.index("tuned") + 1
    assert (tested.parameters[seat - 1], tested.parameters[2 - seat]) == ({"depth": 2}, {"depth": 1})
    rerun = ("rerun", "out/test", tested.result.id, "--seat", seat, "--bot")
    assert "as in the record" in referee(*rerun, "deep").stdout
    assert "the record has" in referee(*rerun, "deep,param.depth=1").stdout


def test_a_search_that_ends_on_its_starting_values_tests_nothing():
    done = referee("tune", deep_bot(2), "--pairs", 4, "--seed", 1, "--out", "out", *QUICK)
    assert "the search ended on the starting values" in done.stdout
    assert not Path("out/test").exists()


def test_only_numbers_with_no_decimal_point_are_whole():
    whole = {"value": 1, "min": 0, "max": 2}
    bot = quick_bot("mine", parameters={"a": whole, "b": whole, "c": whole | {"max": 2.0}} | RISK)
    assert make_plan(bot, "epervier", None, 1, "1", {}).whole_numbers == ("a", "b")
    assert make_plan(f"{bot},param.a=2,param.b=0.5", "epervier", None, 1, "1", {}).whole_numbers == ("a",)


def test_a_run_that_began_without_whole_numbers_goes_on_without_them():
    keys = {"clock": {"move_ms": 20_000, "start_ms": 60_000}}
    plan, notices = make_plan(deep_bot(1), "connect-four", None, 2, "1", keys), []
    began = tune_bot(replace(plan, whole_numbers=()), None, RunOptions(jobs=1))
    resumed = tune_bot(plan, None, RunOptions(jobs=1, notify=notices.append))
    assert resumed.to_json() == began.to_json()
    assert stored(began.folder) == 4
    assert any("goes on trying fractions for depth" in notice for notice in notices)


@pytest.mark.long
def test_a_bot_that_always_crashes_is_stopped_after_one_batch():
    script = """
        def on_message(kind, body):
            if kind == "match_start":
                range(body["parameters"]["risk"])
    """
    bot = script_bot("broken", script, games=["connect-four"], parameters=RISK)
    error = refused("tune", bot, "--pairs", 3, "--out", "out", *QUICK)
    assert "forfeits whatever its values" in error
    assert "TypeError" in error
    assert stored("out") == 4


def test_the_plot_has_a_chart_for_each_parameter_and_keeps_a_name_as_text():
    spsa = Spsa({"a": Range(0, 1), "b": Range(-5, 5)}, {"a": 0, "b": 5}, 100, "1")
    spsa.update([1] * len(spsa.batch))
    picture = ElementTree.fromstring(plot_course("<b>&\x1b", spsa))
    assert picture.find("{*}title").text == "Tuning <b>&\\x1b: 11 of 100 pairs"
    starts = [line.get("points").split()[0] for line in picture.findall(".//{*}polyline")]
    assert starts == ["0.0,160.0", "0.0,0.0"]


@pytest.mark.long
def test_two_parameters_come_within_a_tenth_of_their_ranges_in_2000_pairs():
    command = ("tune", peaked(), "--seed", 1, *QUICK)
    outcome = referee_json(*command)
    assert outcome["parameters"] == {
        "risk": pytest.approx(1.4, abs=0.2),
        "depth": pytest.approx(-400, abs=200),
    }
    assert (outcome["pairs"], outcome["by"], outcome["verdict"], outcome["faults"]) == (
        2000,
        "wins",
        "pass",
        0,
    )
    folder = outcome["folder"]
    tuning, test = ({record.scheduled.seed for record in records(at)} for at in (folder, f"{folder}/test"))
    assert len(tuning) == 2000
    assert test
    assert not tuning & test

    text = referee(*command).stdout
    assert "PASS: tuned is stronger than start" in text
    pasted = tomllib.loads(text[text.index("[parameters]") :])["parameters"]
    assert {name: table["value"] for name, table in pasted.items()} == outcome["parameters"]
    assert stored(folder) == 4000


@pytest.mark.long
def test_a_killed_run_goes_on_to_the_same_values_with_any_number_of_jobs():
    command = ("tune", peaked(), "--pairs", 60, "--seed", 1, *QUICK)
    with running(*command) as process:
        (folder,) = wait_for(lambda: list(Path().glob("results/tune-peaked-*")))
        wait_for(lambda: stored(folder) > 25)
        process.kill()
    kept = stored(folder)
    assert kept < 120

    def rows():
        with closing(sqlite3.connect(folder / "arena.db")) as db:
            return db.execute("SELECT rowid, * FROM matches WHERE rowid <= ?", (kept,)).fetchall()

    before = rows()
    assert "goes on from" in referee(*command, "--jobs", 2).stderr
    assert rows() == before
    referee(*command, "--out", "whole")
    assert course(folder) == course("whole")


@pytest.mark.long
def test_a_changed_bot_or_setting_is_never_mixed_in():
    command = ("tune", peaked(), "--pairs", 1, *QUICK)
    folder = referee_json(*command)["folder"]
    assert referee_json(*command)["folder"] == folder
    for flags, cause in [
        (("--pairs", 2), "--pairs"),
        (("--seed", 2), "--seed"),
        (("--move-ms", 30_000), "match flags"),
    ]:
        assert cause in refused(*command, "--out", folder, *flags)
    assert "holds a tuning run" in refused("compare", "random", "greedy", "--out", folder)
    Path("peaked/notes.txt").write_text("changed")
    assert "a change in the bot;" in refused(*command, "--out", folder)
    assert referee_json(*command)["folder"] != folder
    assert stored(folder) == 2


@pytest.mark.long
def test_faults_are_reported_and_steer_the_values_away():
    script = """
        def on_message(kind, body):
            assert kind != "match_start" or body["parameters"]["risk"] < 1.2, "too risky"
    """
    bot = script_bot("fragile", script, games=["connect-four"], parameters=RISK)
    done = referee("tune", bot, "--pairs", 6, "--seed", 1, "--out", "out", "--json", *QUICK)
    outcome = json.loads(done.stdout)
    assert outcome["faults"] == sum(len(record.result.faults) for record in records("out")) > 0
    assert outcome["parameters"]["risk"] < 1
    assert "The first was with risk = 1.4" in done.stderr
    assert "too risky" in done.stderr


@pytest.mark.long
def test_the_bot_may_be_edited_while_it_is_tuned():
    clock = {"move_ms": 20_000, "start_ms": 60_000}
    plan = make_plan(peaked(), "connect-four", None, 8, "1", {"clock": clock})
    options = RunOptions(jobs=1, on_progress=lambda *_: Path("peaked/bot.py").write_text("half written"))
    outcome = tune_bot(plan, None, options)
    assert outcome.test.played > 0
    assert (outcome.search.faults, outcome.test.faults) == (0, {})


@pytest.mark.long
def test_a_cluster_takes_the_same_course_on_points_less_luck():
    command = ("tune", peaked(), "--pairs", 6, "--seed", 1, "-o", "max_turns=8", *WIDE)
    here = referee_json(*command, "--out", "here")
    with cluster("cluster") as (address, start_worker):
        start_worker("worker")
        there = referee_json(*command, "--out", "there", "--cluster", address)
    assert here["by"] == here["test"]["by"] == "points"
    assert here["parameters"] != here["start"]
    assert (course("there"), there["test"]) == (course("here"), here["test"])
