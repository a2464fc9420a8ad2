"""Debian's engines in real matches, and wherever else a bot is named."""

import json
import tomllib
from pathlib import Path

import pytest

from referee import api
from tests.support.arenas import invite, serving
from tests.support.commands import referee, refused
from tests.support.engines import CHESS, GNUGO, GO, SHOGI, WIDE_CLOCK, needs_engines, play
from tests.support.folders import matches, stored, toml, tournament
from tests.support.leagues import git

pyspiel = pytest.importorskip("pyspiel")

TOGA = "uci:toga2,option.Hash=4"


def engine_folder(folder="mine", **keys):
    Path(folder).mkdir(exist_ok=True)
    Path(folder, "bot.toml").write_text(
        toml({"run": "toga2", "transport": "uci", "option": {"Hash": 4}} | keys)
    )
    return folder


@needs_engines("stockfish", "toga2")
def test_a_uci_match_is_annotated_and_searches_even_forced_moves():
    check_with_one_way_out = "7k/8/8/8/8/8/r7/K6r w - - 0 1"
    match, sent = play(CHESS, "uci:stockfish,depth=8", f"{TOGA},depth=2", start=check_with_one_way_out)
    assert (match.ending, match.ranks, match.faults) == ("checkmate", (1, 2), ())
    assert sent[2][:6] == [
        "uci",
        "setoption name Hash value 4",
        "ucinewgame",
        "isready",
        f"position fen {check_with_one_way_out}",
        "go depth 2",
    ]
    match.save("match.json")
    history = json.loads(Path("match.json").read_text())["history"]
    assert history[0]["by"] == "rules"
    assert history[-1]["annotation"]["evaluation"] == 9999
    referee("verify", "match.json")
    assert api.rerun("match.json", bot=TOGA, seat=2).changes == ()


@needs_engines("fairy-stockfish")
def test_a_usi_match_is_played_to_its_end():
    match, sent = play(SHOGI, "usi:fairy-stockfish,depth=2", "random")
    assert (match.ranks, match.faults, sent[1][:3]) == ((1, 2), (), ["usi", "isready", "usinewgame"])


@needs_engines("gnugo")
def test_gnu_go_captures_dead_stones_before_it_passes():
    options = {"board_size": 5, "komi": 0.5}
    match, sent = play(GO, f"{GNUGO},option.level=1", "random", options=options, clock={})
    assert (match.ranks, match.faults) == ((1, 2), ())
    assert {"level 1", "boardsize 5", "komi 0.5", "kgs-genmove_cleanup b"} <= set(sent[1])
    assert not [line for line in sent[1] if line.startswith("time")]


@pytest.mark.long
@needs_engines("gnugo")
def test_stones_that_are_dead_when_both_would_pass_do_not_decide_the_game():
    """Black owns five columns of seven. Left on the board, White's one stone there would win the game."""
    walls = [move for row in range(1, 8) for move in (f"B e{row}", f"W f{row}")]
    steps = [*walls, "B PASS", "W a1", "B b2", "W PASS"]
    Path("start.sgf").write_text(
        "(;GM[1]SZ[7]KM[0.5]"
        + "".join(
            f";{step[0]}[{'' if 'PASS' in step else step[2] + 'gfedcba'[int(step[3]) - 1]}]" for step in steps
        )
        + ")"
    )
    state = pyspiel.load_game("go(board_size=7,komi=0.5)").new_initial_state()
    for step in *steps, "B PASS":
        state.apply_action(state.string_to_action(step))
    assert state.returns() == [-1, 1]
    match, _ = play(GO, GNUGO, GNUGO, start="start.sgf")
    assert (match.ranks, match.faults) == ((1, 2), ())


@pytest.mark.long
@needs_engines("glaurung", "fairy-stockfish")
def test_a_chess960_tournament_of_engines_resumes():
    glaurung = {"bot": "uci:glaurung", "depth": 2, "option": {"Threads": 1, "OwnBook": False}, "name": "g"}
    bots = [glaurung, "uci:fairy-stockfish,nodes=300,option.Skill Level=20"]
    cup = tournament(game=CHESS, options={"chess960": True}, bots=bots)
    referee("run", cup, "--jobs", 1)
    assert [match["faults"] for match in matches()] == [[]] * 4
    referee("run", cup)
    assert stored() == 4
    referee("verify", "results/cup")


@pytest.mark.long
@needs_engines("toga2")
def test_an_engine_s_folder_is_checked_tuned_and_taken_from_a_revision():
    parameters = {
        "King Safety": {"value": 0, "min": 0, "max": 400},
        "Material": {"value": 5, "min": 0, "max": 200},
    }
    mine = engine_folder(parameters=parameters)
    assert api.check(f"{mine},depth=1", clock=WIDE_CLOCK).passed
    tuned = referee(
        "tune", f"{mine},depth=1", "--game", CHESS, "--pairs", 4, "--seed", 1, "--maxmoves", 25, status=None
    )
    printed = tomllib.loads(tuned.stdout[tuned.stdout.index("[parameters]") :])
    assert printed["parameters"].keys() == parameters.keys()

    git(".", "init")
    git(".", "add", mine)
    git(".", "commit", "-m", "First")
    engine_folder(parameters={"King Safety": {"value": 0, "min": 0, "max": 401}})
    assert 'takes 0 to 400 for its option "King Safety", not "401"' in api.check(mine).steps[-1].problem
    assert "write param.King Safety" in refused("check", f"{mine},option.king safety=3")
    _, sent = play(CHESS, "random", f"{mine},rev=HEAD,depth=1,param.King Safety=7")
    assert "setoption name King Safety value 7" in sent[2]


@pytest.mark.long
@needs_engines("toga2")
def test_an_engine_is_uploaded_to_an_arena_and_plays():
    mine = engine_folder(option={"Hash": 4, "Search Depth": 1})
    with serving(game=CHESS, options={}, bots=["random"]) as arena:
        arena.submit(mine, invite("Ann"))
        assert arena.wait_for_matches("mine")["score"] > 0
