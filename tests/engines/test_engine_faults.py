"""Engines that misbehave, and mistakes in naming one."""

from pathlib import Path

import pytest

from tests.support.commands import referee, refused
from tests.support.engines import CHESS, GO, WIDE_CLOCK, fools_mate, play
from tests.support.folders import matches, toml, tournament
from tests.support.seats import needs_sandbox

pytest.importorskip("pyspiel")


@pytest.mark.parametrize(
    ("before_move", "reason", "detail"),
    [
        ("sys.exit(3)", "crash", "exited with status 3"),
        ("time.sleep(600)", "timeout", "no answer after"),
        ("while True: say('info nodes 1\\n' * 999)", "malformed", "flooded its output"),
        ("say('bestmove e2e5'); continue", "illegal", '"e2e5" is not one of the legal moves (a2a3, a2a4'),
    ],
)
def test_an_engine_s_fault_costs_it_the_match(before_move, reason, detail):
    white = fools_mate("white.py", before_move) + (",move_ms=50" if reason == "timeout" else "")
    match, _ = play(CHESS, fools_mate(), white)
    fault = match.faults[0]
    assert (match.ranks, fault.bot.split()[0], fault.reason) == ((1, 2), "white", reason)
    assert detail in fault.detail


def test_a_chatty_engine_is_no_flood_and_may_resign():
    chatter = "say('info depth 1 score cp 5 pv e7e5\\n' * 20_000)"
    resigning = fools_mate("white.py", "if played == 2: say('bestmove resign'); continue")
    match, _ = play(CHESS, fools_mate(before_move=chatter), resigning)
    assert ([move.move for move in match.moves][:2], match.resigned, match.faults) == (["f3", "e5"], (2,), ())


def test_an_engine_that_hung_is_started_again_and_told_the_move_that_was_played_for_it():
    black = fools_mate("black.py", "time.sleep(600) if played == 1 else say('bestmove resign'); continue")
    white = fools_mate("white.py", "say('bestmove ' + ('g1f3' if played else 'b1c3')); continue")
    match, sent = play(CHESS, f"{black},move_ms=1000", white, tolerated_faults=1)
    assert ([fault.reason for fault in match.faults], match.resigned) == (["timeout"], (1,))
    assert sent[1].count("uci") == 2
    assert sent[1][-3] == f"{sent[2][-3]} g1f3"


def test_a_search_with_a_bank_is_stopped_at_the_limit_of_one_move():
    waiting = fools_mate("white.py", "sys.stdin.readline()")
    clock = {"move_ms": 100, "bank_ms": 60_000, "margin_ms": 30_000}
    match, sent = play(CHESS, fools_mate(), waiting, clock=clock)
    assert (match.ending, sent[2].count("stop")) == ("checkmate", 2)


def test_the_files_and_options_of_an_engine_are_part_of_a_match_s_id():
    def match_id(bot):
        return play(CHESS, "uci:false", f"{bot},name=fool")[0].id

    first = match_id(fools_mate())
    assert match_id(fools_mate("copy.py")) == first
    assert match_id(fools_mate(before_move="pass # edited")) != first
    assert match_id(f"{fools_mate()},option.King Safety=2") != first


@needs_sandbox
def test_an_engine_sees_its_own_folder_and_not_the_working_one():
    Path("my engine").mkdir()
    Path("my engine/weights").write_text("7")
    Path("secret").write_text("")
    reading = (
        f"import os; assert open('weights').read() and not os.path.exists({str(Path.cwd() / 'secret')!r})"
    )
    fools_mate("my engine/fool.py", reading)
    match, _ = play(CHESS, fools_mate(), "uci:{python} -S 'my engine/fool.py'")
    assert (match.ending, match.faults) == ("checkmate", ())


@pytest.mark.parametrize(
    ("game", "bot", "error"),
    [
        (CHESS, "FOOL,option.King Safety=10", 'takes 0 to 9 for its option "King Safety", not "10"'),
        (CHESS, "FOOL,option.Hash=1\nquit", "on one line"),
        (CHESS, "uci:no-such-engine", '"no-such-engine" is not installed'),
        (CHESS, "uci:false,dept=3", "dept: unknown key; did you mean depth?"),
        (CHESS, "random,depth=3", "a built-in bot cannot be limited in that way"),
        (CHESS, "random,option.Hash=3", "only an engine has options"),
        (GO, "FOOL", "fool speaks UCI, so it plays openspiel:chess and not openspiel:go"),
        (GO, "gtp:false,nodes=3", "GTP has no such limit"),
    ],
)
def test_what_an_engine_cannot_do_is_an_error_before_the_match(game, bot, error):
    assert error in refused("match", game, bot.replace("FOOL", fools_mate()), "random")


@needs_sandbox
def test_an_engine_beside_the_tournament_file_cannot_read_that_file():
    Path("cup").mkdir()
    fools_mate("cup/fool.py", f"import os; assert not os.path.exists({str(Path.cwd() / 'cup/cup.toml')!r})")
    bots = [f"uci:{{python}} -S fool.py,name={name}" for name in "ab"]
    Path("cup/cup.toml").write_text(toml({"game": CHESS, "bots": bots, "deals": 1, "clock": WIDE_CLOCK}))
    referee("run", "cup/cup.toml", "--out", "results/cup", "--jobs", 1)
    assert [match["faults"] for match in matches()] == [[], []]


def test_an_option_that_an_engine_lacks_is_a_mistake_in_the_tournament_file_unless_it_is_an_entrant_s():
    Path("ann").mkdir()
    fools_mate("ann/fool.py")
    Path("ann/bot.toml").write_text(
        toml({"run": "{python} fool.py", "transport": "uci", "option": {"Hsh": 1}})
    )
    keys = {"game": CHESS, "options": {}, "deals": 1, "clock": WIDE_CLOCK}
    others = [f"{fools_mate()},name={name}" for name in "ab"]
    error = refused("run", tournament(bots=[*others, f"{fools_mate()},option.Hsh=1,name=c"], **keys))
    assert ('cup.toml: c has no option "Hsh"' in error, Path("results").exists()) == (True, False)
    assert "Not entered: ann" in referee("run", tournament(bots=[*others, "ann"], **keys), "--jobs", 1).stdout
