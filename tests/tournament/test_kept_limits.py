"""A results folder goes on with the CPU limits that it began with, unless its file sets others."""

from pathlib import Path

import pytest

from tests.support.commands import referee
from tests.support.folders import matches, quick_bot, stored, tournament

UNLIMITED = {"cores": 0, "pause_outside_turn": False}
UNLIMITED_FLAGS = ("--cores", 0, "--no-pause-outside-turn")
FLAGS = ("--seed", 1, "-o", "max_turns=2", "--move-ms", 20_000, "--start-ms", 60_000)


def cpu_limits(folder="results/cup"):
    found = (match["containment"] for match in matches(folder))
    return {(limits.get("cores", 0), limits.get("pause_outside_turn", False)) for limits in found}


def test_a_tournament_keeps_each_limit_that_its_file_does_not_set():
    keys = {"bots": [quick_bot("ann"), quick_bot("bob")], "deals": 1, "options": {"max_turns": 2}}
    referee("run", tournament(limits=UNLIMITED, **keys))
    told = referee("run", tournament(**keys)).stderr
    assert (stored(), cpu_limits()) == (2, {(0, False)})
    assert "goes on with cores = 0 and pause_outside_turn = false, as it began" in told

    referee("run", tournament(limits={"cores": 1}, **keys))
    assert (stored(), cpu_limits()) == (4, {(1, False)})


@pytest.mark.long
def test_a_comparison_keeps_its_limits():
    words = ("compare", quick_bot("new"), quick_bot("base"), "--out", "compared", "--max-pairs", 2, *FLAGS)
    referee(*words, *UNLIMITED_FLAGS, status=1)
    referee(*words, status=1)
    assert (stored("compared"), cpu_limits("compared")) == (4, {(0, False)})


@pytest.mark.long
def test_tuning_finds_the_folder_that_it_began_without_limits():
    bot = quick_bot("mine", parameters={"risk": {"value": 1.0, "min": 0.0, "max": 2.0}})
    words = ("tune", bot, "--pairs", 4, "--by", "wins", *FLAGS)
    referee(*words, *UNLIMITED_FLAGS, status=None)
    (folder,) = Path("results").iterdir()
    assert "This goes on from the matches" in referee(*words, status=None).stderr
    assert (list(Path("results").iterdir()), stored(folder)) == ([folder], 8)
