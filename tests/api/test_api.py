"""`referee.api`, called as a script or a notebook would call it."""

import asyncio
import json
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


@pytest.mark.long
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


@pytest.fixture
def record():
    """A short match of the bots `first` and `last`, which is saved in match.json."""
    config = cup()
    played = api.play_match(
        "epervier", config["bots"], seed=1, in_order=True, options={"max_turns": 3}, clock=WIDE
    )
    played.save("match.json")
    return played


def test_check_gives_each_step_and_stops_at_the_first_problem():
    shown = []
    result = api.check(
        Path(quick_bot("cheat", "'nowhere'")), game="epervier", clock=WIDE, on_step=shown.append
    )
    assert (result.passed, result.conclusion) == (False, "The bot failed the check.")
    assert [bool(step.problem) for step in result.steps] == [False, False, False, True]
    assert "nowhere" in result.steps[-1].problem
    assert shown[0] == "1. builds ... ok" and len(shown) == 4


def test_analyse_finds_the_mistakes_that_a_check_then_fails(record):
    analysis = api.analyse("match.json", bot="first", worst=2)
    assert analysis.to_json() == referee_json("analyse", "match.json", "--bot", "first", "--worst", 2)
    worse, other = analysis.worst
    assert (
        worse.debug_command
        == f"referee rerun match.json --bot first --seat 1 --step {worse.step} --under pdb"
    )
    assert worse.debug_command in referee("analyse", "match.json", "--bot", "first").stdout
    assert (worse.match_id, worse.bot) == (record.id, "first") and worse.cost >= other.cost > 0
    assert analysis.save_positions("hard.jsonl") == 2
    result = api.check("first", positions="hard.jsonl", clock=WIDE)
    assert (result.passed, result.conclusion) == (
        False,
        "The bot plays an accepted move in 0 of 2 positions.",
    )


def test_rerun_gives_the_changed_moves_and_the_fault(record):
    assert api.rerun("match.json", bot="first") == api.Rerun(1, ())
    first_move = record.moves[0]
    change = api.rerun("match.json", bot="last", seat=first_move.seat).changes[0]
    assert (change.step, change.recorded) == (
        first_move.step,
        first_move.move,
    ) and change.answered != first_move.move
    cheat = api.rerun("match.json", bot=quick_bot("cheat", "'nowhere'"), seat=first_move.seat)
    assert cheat.fault.startswith("illegal: ") and cheat.fault_step == first_move.step


def test_export_writes_the_decisions_of_the_chosen_bot(record):
    exported = api.export("match.json", "moves.jsonl", bots="last")
    moves = [json.loads(line)["move"] for line in Path("moves.jsonl").read_text().splitlines()]
    assert moves == [move.move for move in record.moves if move.seat == 2]
    assert exported == api.Exported(matches=1, decisions=len(moves))


def test_tune_keeps_the_values_of_a_bot_that_ignores_them():
    bot = quick_bot("deaf", parameters={"risk": {"value": 1.0, "min": 0.0, "max": 2.0}})
    progress = []
    tuning = api.tune(
        bot,
        pairs=2,
        seed=1,
        by="wins",
        out="out",
        options={"max_turns": 3},
        clock=WIDE,
        on_progress=lambda *numbers: progress.append(numbers),
    )
    assert (tuning.parameters, tuning.verdict, tuning.folder) == ({"risk": 1.0}, "inconclusive", Path("out"))
    assert tuning.to_json().items() <= json.loads(Path("out/tuning.json").read_text()).items()
    assert progress[-1] == (4, 4)


@pytest.mark.parametrize(
    ("call", "problem"),
    [
        (lambda: api.run_tournament(cup(), "out", jobs=0), "jobs: must be a whole number"),
        (lambda: api.run_tournament(cup(), "out", sandbox="no"), 'sandbox: "no" is not known'),
        (lambda: api.run_tournament(cup(), "out", max_matches=3), "this is 4 matches"),
        (lambda: api.play_match("epervier", "greedy"), "must be a list"),
        (lambda: api.play_match("epervier", ["greedy", "random"], clok={}), "did you mean clock"),
        (lambda: api.open_results("nowhere"), "is not a results folder"),
        (lambda: api.analyse("nowhere", worst=-1), "worst: must be a whole number"),
        (lambda: api.tune("greedy", pairs=0, out="out"), "pairs: must be a whole number"),
        (lambda: api.export("nowhere", "out", outcomes="won"), 'outcomes: "won" is not known'),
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
