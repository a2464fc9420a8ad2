"""What every game must hold to, in every mode and at every table size."""

import json
import random

import pytest
from google.protobuf.json_format import MessageToDict

from referee.game.contract import OMNISCIENT, SPECTATOR
from referee.games import GAMES
from referee.games.strategie.options import MODES
from referee.match.faults import FaultReason, Violation
from referee.match.match import Match
from referee.match.record_file import read_record, write_record
from referee.protocol.messages import SeatMessages
from referee.report.drawing import TEXT_RENDERERS
from referee.store.stored_match import pack, unpack
from referee.v1.referee_pb2 import PlayResponse
from tests.support.matches import play_out, scheduled_match

SETUPS = [
    *(("epervier", seats, {}) for seats in (2, 3, 4, 5)),
    ("epervier", 3, {"wait_on_line": True, "sprint_jumps": True, "max_turns": 5}),
    *(("strategie", None, {"mode": mode, "quiet_turns": 25}) for mode in MODES),
    ("strategie", None, {"mode": "quick", "winner_advances": True, "chain_mines": True}),
]


@pytest.fixture(params=SETUPS, ids=lambda setup: "-".join(map(str, (*setup[:2], *setup[2].values()))))
def new_match(request):
    game, seats, options = request.param
    return lambda seed: Match(scheduled_match(game, seats, seed, options))


def test_every_game_is_in_this_suite():
    assert {game for game, _, _ in SETUPS} == set(GAMES)


def test_every_decision_is_a_real_choice_and_the_match_ends_ranked(new_match):
    for seed in range(3):
        match, lots = new_match(seed), random.Random(seed)
        while seat := match.advance():
            assert seat in match.seats
            assert len(set(match.moves)) == len(match.moves) > 1
            match.answer(lots.choice(match.moves), 0)
        ranks = match.record().result.ranks
        assert list(ranks) == [1 + sum(other < own for other in ranks) for own in ranks]
        assert len(set(zip(match.config.rules.sides, ranks, strict=True))) == max(match.config.rules.sides)


def test_a_match_is_a_function_of_its_seed_and_answers(new_match):
    first, again = play_out(new_match(1)), play_out(new_match(1))
    assert (first.result, first.history) == (again.result, again.history)


def test_a_record_survives_its_file_and_the_store(new_match):
    record = play_out(new_match(2))
    for copy in read_record(write_record(record)), unpack(pack(record), record.scheduled.config):
        assert (copy.result, copy.history) == (record.result, record.history)


def test_the_options_configure_the_same_rules_again(new_match):
    rules = new_match(0).config.rules
    assert rules.configure(json.loads(json.dumps(rules.options)), rules.seats).options == rules.options


def test_a_side_that_forfeits_ranks_last_and_its_record_verifies(new_match):
    match, lots = new_match(3), random.Random(3)
    for _ in range(9):
        match.advance()
        match.answer(lots.choice(match.moves), 0)
    sides = match.config.rules.sides
    side = sides[match.advance() - 1]
    match.fault_answer(Violation(FaultReason.CRASH, "exited"), 0)
    result = read_record(write_record(play_out(match))).result
    assert [rank == max(result.ranks) for rank in result.ranks] == [own == side for own in sides]


def test_messages_are_the_protos_own_json_with_every_default_written_out(new_match):
    def check(message):
        parsed = PlayResponse(**message)
        assert json.loads(json.dumps(message)) == MessageToDict(
            parsed, preserving_proto_field_name=True, always_print_fields_with_no_presence=True
        )

    match, lots = new_match(4), random.Random(4)
    seat_messages = {seat: SeatMessages(match, seat) for seat in match.seats}
    check(seat_messages[1].match_start())
    while seat := match.advance():
        if lots.random() < 0.03:
            check(seat_messages[seat].turn(1))
        match.answer(lots.choice(match.moves), 0.5)
    check(seat_messages[1].match_end(match.record().result))


def test_every_viewer_can_be_shown_the_match(new_match):
    match = new_match(5)
    renderer = TEXT_RENDERERS[play_out(match).result.game]
    for viewer in (OMNISCIENT, SPECTATOR, *match.seats):
        view, events = match.observe(viewer)
        assert "a b c" in " ".join(renderer.board(view).split())
        assert all(renderer.narrate(event).endswith(".") for event in events)
