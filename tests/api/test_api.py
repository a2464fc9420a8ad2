"""`referee.api`, called as a script or a notebook would call it."""

import asyncio
import os
import signal
import threading
from pathlib import Path

import psutil
import pytest

from referee import api
from tests.support.commands import ROOT, referee, referee_json, wait_for
from tests.support.folders import matches, quick_bot, results, stored, tournament
from tests.support.pages import code_blocks

WIDE = {"move_ms": 20_000, "start_ms": 60_000}


def cup(**keys):
    bots = (Path(quick_bot("first")), quick_bot("last", "moves[-1]"))
    usual = {"game": "epervier", "bots": bots, "deals": 2, "options": {"max_turns": 3}, "clock": WIDE}
    return usual | {"site": {"analysis_s": 0}} | keys


def test_the_examples_in_the_docs_run_inside_an_event_loop():
    async def notebook():
        for code in code_blocks(ROOT / "docs/reference/api.md", "python"):
            exec(code, {})

    asyncio.run(notebook())
    assert "verified 6 matches" in referee("verify", "results/first").stdout


def test_every_public_name_is_documented():
    page = (ROOT / "docs/reference/api.md").read_text(encoding="utf-8")
    assert [name for name in api.__all__ if f"`{name}" not in page] == []


def test_a_mapping_and_a_file_give_the_same_tournament():
    config, progress = cup(seed=1), []
    played = api.run_tournament(config, "out", on_progress=lambda *numbers: progress.append(numbers))
    referee("run", tournament(**config | {"bots": ["first", "last"]}))
    assert [match.to_json() for match in played.matches()] == matches()
    assert played.to_json()["standings"] == results()["standings"]
    assert api.open_results("out").standings == played.standings
    assert progress == [(number, 4) for number in range(5)]


def test_play_match_is_the_match_of_the_command():
    bots = [quick_bot("first"), quick_bot("cheat", "'nowhere'")]
    record = api.play_match("epervier", bots, seed=7, clock=WIDE)
    shown = referee_json("match", "epervier", *bots, "--seed", 7, "--move-ms", 20_000, "--start-ms", 60_000)
    assert record.to_json() == shown
    assert [(fault.bot, fault.reason, fault.forfeit) for fault in record.faults] == [
        ("cheat", "illegal", True)
    ]
    assert shown["faults"][0]["code"] == "illegal-move"
    assert shown["faults"][0]["fields"]["move"] == '"nowhere"'


@pytest.mark.parametrize(
    ("call", "problem"),
    [
        (lambda: api.run_tournament(cup(), "out", jobs=0), "jobs: must be a whole number"),
        (lambda: api.run_tournament(cup(), "out", sandbox="no"), 'sandbox: "no" is not known'),
        (lambda: api.run_tournament(cup(), "out", max_matches=3), "this is 4 matches"),
        (lambda: api.play_match("epervier", "greedy"), "must be a list"),
        (lambda: api.play_match("epervier", ["greedy", "random"], clok={}), "did you mean clock"),
        (lambda: api.open_results("nowhere"), "is not a results folder"),
    ],
)
def test_a_wrong_argument_is_named(call, problem):
    with pytest.raises(api.InputError, match=problem):
        call()
    assert not Path("out").exists()


def test_an_interrupt_inside_an_event_loop_stops_the_bots_and_keeps_the_matches():
    def interrupt():
        wait_for(lambda: stored("out"))
        os.kill(os.getpid(), signal.SIGINT)

    async def notebook():
        threading.Thread(target=interrupt).start()
        with pytest.raises(KeyboardInterrupt):
            api.run_tournament(cup(deals=20_000), "out", jobs=1)

    earlier_children = set(psutil.Process().children(recursive=True))
    asyncio.run(notebook())
    assert set(psutil.Process().children(recursive=True)) <= earlier_children
    kept = api.open_results("out")
    assert not kept.complete
    assert 0 < len(kept.matches()) == len(matches("out"))
