"""Where one of OpenSpiel's games is wrong, the referee corrects it or refuses it."""

import json
from collections import deque
from pathlib import Path
from random import Random

import pytest

from referee.game.contract import OMNISCIENT
from referee.game.registry import stored_rules
from referee.games.openspiel.state import random_match
from referee.inputs.errors import InputError
from referee.match.record_file import read_record
from referee.match.replay import MismatchError, verify
from tests.games.openspiel.test_rules import after, rules_of

OLD_RECORD = Path(__file__).with_name("quoridor-0.2.0.json")
"""Release 0.2.0 wrote it. Seat 2 walks to its goal, and the record ranks seat 3 first."""
SMALL_BOARD = {"board_size": 5, "wall_count": 3}


def walk(state, walker):
    """One pawn goes straight to its goal, and the others step aside and back."""
    paths = {1: ["b5", "a5"] * 2, 2: ["b1", "c1"] * 2, 3: ["a2", "a3"] * 2, 4: ["e2", "e1"] * 2}
    paths[walker] = {2: ["c2", "c3", "c4", "c5"], 3: ["b3", "c3", "d3", "e3"]}[walker]
    while state.seat:
        state = after(state, paths[state.seat].pop(0))
    return state.outcome()


@pytest.mark.parametrize("seats", [3, 4])
@pytest.mark.parametrize("walker", [2, 3])
def test_the_seat_that_reaches_its_goal_wins_quoridor(seats, walker):
    outcome = walk(rules_of("quoridor", seats, **SMALL_BOARD).start(), walker)
    assert outcome.ranks == [1 if seat == walker else 2 for seat in range(1, seats + 1)]
    assert outcome.details["returns"][walker - 1] == outcome.payoffs[walker - 1] == 1


def test_it_loses_misere_quoridor():
    rules = rules_of("misere", 3, game={"name": "quoridor"} | SMALL_BOARD)
    assert walk(rules.start(), 2).payoffs == [0.5, -1, 0.5]
    assert (rules.payoffs.lowest, rules.payoffs.highest, rules.rank_by) == (-1, 0.5, "wins")


def test_quoridor_lists_the_walls_by_seat():
    state = after(rules_of("quoridor", 3, **SMALL_BOARD).start(), "b5")
    assert state.seat == 3
    for viewer in 1, OMNISCIENT:
        assert after(state, "d4h").observe(viewer).view["text"].startswith("Board size: 5, walls: 3, 3, 2\n")


def test_a_pawn_that_is_boxed_in_passes_and_no_other_does():
    rules, passes = rules_of("quoridor", 4, board_size=3, wall_count=1), 0
    for seed in range(150):
        state, random = rules.start(), Random(seed)
        while state.seat:
            before, moves = state.observe(OMNISCIENT), state.moves()
            state.play(random.choice(moves))
            if state.observe(OMNISCIENT).view["text"] == before.view["text"]:
                assert len(moves) == 1
                passes += 1
    assert passes == 7


def test_a_record_of_quoridor_from_release_0_2_0_is_corrected_and_verifies():
    written = json.loads(OLD_RECORD.read_text())
    assert (written["ranks"], written["details"]["returns"]) == ([2, 2, 1], [-0.5, -0.5, 1])
    record = read_record(OLD_RECORD.read_text())
    assert (record.result.ranks, record.result.payoffs) == ((2, 1, 2), (-0.5, 1, -0.5))
    assert verify(record).result.details == {"returns": [-0.5, 1, -0.5]}


@pytest.mark.parametrize("returns", [[1, -0.5, -0.5], [1], "1", [None, "x", []]])
def test_an_old_record_with_other_returns_does_not_verify(returns):
    edited = json.loads(OLD_RECORD.read_text()) | {"details": {"returns": returns}}
    with pytest.raises(MismatchError):
        verify(read_record(json.dumps(edited)))


def test_a_seat_of_rbc_is_not_told_that_its_opponents_move_failed():
    sensed = after(rules_of("rbc").start(), "Sense a1")
    failed, passed = after(sensed, "e2d3"), after(sensed, "pass")
    assert failed.observe(failed.seat) == passed.observe(passed.seat)


def test_hyper_backgammon_is_refused_and_its_stored_matches_still_open():
    with pytest.raises(InputError, match="scores every such match as a draw"):
        rules_of("backgammon", hyper_backgammon=True)
    state = stored_rules("openspiel:backgammon", 1, {"hyper_backgammon": True}, 2).start()
    deque(random_match(state, 0), maxlen=0)
    assert state.outcome().payoffs == [0, 0]
