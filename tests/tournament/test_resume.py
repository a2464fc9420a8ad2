"""Nothing lost, nothing twice."""

import resource
import signal
import sqlite3
from contextlib import closing
from pathlib import Path

import psutil
import pytest

from tests.support.commands import referee, refused, running, wait_for
from tests.support.folders import matches, quick_bot, results, sdk_bot, stored, tournament


def outcome(folder):
    return Path(folder, "matches.jsonl").read_bytes(), results(folder)["standings"]


def field(size):
    return [quick_bot(f"bots/{number}", f"moves[{number} * 7 % len(moves)]") for number in range(size)]


@pytest.mark.long
@pytest.mark.parametrize(
    "plan",
    [{"deals": 12}, pytest.param({"format": "swiss", "rounds": 3, "deals": 8}, marks=pytest.mark.long)],
    ids=["all", "swiss"],
)
def test_a_run_that_is_killed_again_and_again_ends_as_an_unbroken_one(plan):
    cup = tournament(bots=field(4), options={"max_turns": 10}, **plan)
    referee("run", cup, "--out", "whole", "--jobs", 1)
    for jobs, played in (2, 5), (3, 40):
        with running("run", cup, "--jobs", jobs) as run:
            wait_for(lambda played=played: stored() >= played)
        assert run.returncode == -signal.SIGKILL
        assert stored() < stored("whole"), "the run ended before it was killed"
    referee("run", cup)
    assert outcome("results/cup") == outcome("whole")
    assert stored() == stored("whole")
    referee("verify", "results/cup")


@pytest.mark.long
def test_a_lost_worker_voids_its_match_and_nobody_is_scored_for_it(tmp_path):
    wait = f"while turn.id == 60 and not os.path.exists({str(tmp_path / 'go')!r}): time.sleep(0.01)"
    bots = [sdk_bot("patient", f"{wait}\nreturn turn.moves[0]"), *field(1)]
    cup = tournament(bots=bots, deals=20, sandbox="off", options={"max_turns": 3})
    with running("run", cup, "--jobs", 1) as run:
        wait_for(stored)
        (worker,) = psutil.Process(run.pid).children()
        worker.kill()
        Path("go").touch()
        assert run.wait() == 0
    assert [match["faults"] for match in matches()] == [[]] * 40


@pytest.mark.long
def test_changing_or_adding_one_bot_plays_only_its_matches_and_marks_it():
    bots, settings = field(4), {"deals": 1, "seed": None, "options": {"max_turns": 3}}
    first = referee("run", tournament(bots=bots, **settings))
    assert results()["seed_hash"] in first.stderr
    assert results()["seed"] in first.stdout
    quick_bot(bots[1], "moves[-1]")
    referee("run", tournament(bots=[*reversed(bots), "random"], **settings))
    assert (stored(), len(matches())) == (12 + 6 + 8, 20)
    assert {row["bot"] for row in results()["standings"] if row["could_know_deals"]} == {"1", "random"}
    seed = results()["seed"]
    referee("run", "cup.toml", "--fresh-deals")
    assert stored() == 26 + 20
    assert results()["seed"] != seed
    assert not any(row["could_know_deals"] for row in results()["standings"])


@pytest.mark.long
def test_changing_one_bot_of_ten_plays_only_its_matches():
    bots = field(10)
    referee("run", tournament(bots=bots, deals=1, options={"max_turns": 2}))
    before = {match["id"] for match in matches()}
    quick_bot(bots[7], "moves[-1]")
    referee("run", "cup.toml")
    assert (len(before), len(matches()), stored()) == (10 * 9, 10 * 9, 10 * 9 + 2 * 9)
    assert all((match["id"] not in before) == ("7" in match["bots"]) for match in matches())


@pytest.mark.long
def test_retry_faults_plays_again_only_the_matches_that_had_one(tmp_path):
    mended = tmp_path / "mended"
    flaky = quick_bot("flaky", f"moves[0] if os.path.exists({str(mended)!r}) else 'no'")
    referee("run", tournament(bots=[flaky, *field(2)], deals=1, sandbox="off", options={"max_turns": 3}))
    mended.touch()
    referee("run", "cup.toml")
    assert sum(bool(match["faults"]) for match in matches()) == 4
    assert referee("run", "cup.toml", "--retry-faults").stderr.startswith("2 of 6")
    assert [match["faults"] for match in matches()] == [[]] * 6


@pytest.mark.long
def test_a_full_disk_is_named_and_damages_nothing():
    cup = tournament(bots=field(2), deals=60, options={"max_turns": 3})
    with running("run", cup) as run:
        resource.prlimit(run.pid, resource.RLIMIT_FSIZE, (300_000, resource.RLIM_INFINITY))
        assert run.wait() == 3
        message = run.stderr.read()
    assert "is the disk full?" in message
    assert "Traceback" not in message
    assert 0 < stored() < 120
    referee("run", cup)
    assert "verified 120 matches" in referee("verify", "results/cup").stdout


def test_a_second_run_on_a_folder_and_a_newer_store_are_refused():
    with running("run", tournament(deals=5000)):
        wait_for(stored)
        assert "another run is using this folder" in refused("run", "cup.toml")
    with closing(sqlite3.connect("results/cup/arena.db")) as db:
        db.execute("PRAGMA user_version = 99")
    before = Path("results/cup/arena.db").read_bytes()
    assert "written by a newer referee" in refused("run", "cup.toml")
    assert Path("results/cup/arena.db").read_bytes() == before
