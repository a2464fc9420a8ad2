import json
import random

import pytest

from referee.match.clock import TimeControl
from referee.match.faults import FaultCode
from referee.match.match import Match
from referee.match.record import PlayedBy
from referee.match.record_file import read_record, write_record
from referee.match.replay import MismatchError, rewound
from referee.protocol.lines import read_line
from referee.protocol.protobuf import read_protobuf
from referee.protocol.replies import Answer, Malformed
from referee.report.endings import score_sheet
from referee.report.exports.decisions import decision_rows
from referee.report.site.frames import replay_data
from referee.store.stored_match import pack, unpack, unpack_result
from referee.tournament.public_view import public_record
from referee.tournament.tally import Tally
from referee.v1 import referee_pb2
from tests.support.matches import play_out, scheduled_match

CHESS = {"game": "openspiel:chess"}
EPERVIER = {"game": "epervier", "options": {"max_turns": 3}}
TEAMS = {"game": "strategie", "seats": 4, "options": {"mode": "teams", "quiet_turns": 4}}
GAMES = [
    CHESS,
    EPERVIER,
    EPERVIER | {"seats": 3},
    {"game": "strategie", "options": {"mode": "quick"}},
    TEAMS,
    {"game": "openspiel:leduc_poker"},
]


def until_turn_of(seat, game):
    """A match in which one move has been played, and that seat must decide."""
    match, lots = Match(scheduled_match(**game)), random.Random(1)
    while match.advance() != seat or not any(step.by is PlayedBy.BOT for step in match.history):
        match.answer(lots.choice(match.moves), 1.0)
    return match


def resigned_by(seat, game):
    match = until_turn_of(seat, game)
    assert match.try_resign(2.5) is None
    return play_out(match)


@pytest.mark.parametrize("game", GAMES, ids=str)
def test_a_resignation_is_a_loss_without_a_fault_and_is_stored_and_shown(game):
    record = resigned_by(2, game)
    result, config = record.result, record.scheduled.config
    assert result.ranks[1] == max(result.ranks) > 1
    assert (result.faults, result.forfeits) == ((), ())
    assert 2 in result.resigned
    assert unpack(pack(record), config) == record
    assert unpack_result(pack(record), config) == result
    assert read_record(write_record(public_record(record))).result == result
    assert replay_data(record, "fr")["match"]["resignations"][0]["seat"] == 2
    assert score_sheet(result).rows
    chosen = [step.text for step in record.history if step.by is PlayedBy.BOT]
    assert [row.move for row in decision_rows(record, range(1, config.rules.seats + 1))] == chosen
    tally = Tally(config.rules, result.bots)
    tally.add_deal([result])
    assert not any(row.faults for row in tally.rows.values())


def test_a_game_that_is_played_to_win_stops_at_once():
    record = resigned_by(1, CHESS)
    assert (len(record.history), record.result.ending, record.result.payoffs) == (1, "resignation", (-1, 1))


def test_the_others_play_on_in_a_match_of_three():
    record = resigned_by(2, EPERVIER | {"seats": 3})
    later = record.history[record.result.resignations[0].step :]
    assert {step.seat for step in later if step.by is PlayedBy.BOT} == {1, 3}
    assert record.result.ending == "level points"


def test_a_seat_resigns_for_its_whole_team():
    record = resigned_by(2, TEAMS)
    sides = record.scheduled.config.rules.sides
    assert record.result.resigned == tuple(seat for seat in (1, 2, 3, 4) if sides[seat - 1] == sides[1])
    assert record.result.ending == "resignation"


def test_resigning_is_no_cheap_way_out_of_a_game_for_payoffs():
    record = resigned_by(2, {"game": "openspiel:leduc_poker"})
    assert record.result.payoffs[1] == record.scheduled.config.rules.payoffs.lowest


def test_a_late_resignation_is_a_fault():
    match = until_turn_of(1, CHESS | {"clock": TimeControl(move_ms=10)})
    assert match.try_resign(500).code == FaultCode.LATE_ANSWER
    assert not match.resignations


def test_going_back_takes_a_resignation_back():
    match = until_turn_of(1, CHESS)
    match.try_resign(1.0)
    assert rewound(match, 1).advance() == 1


@pytest.mark.parametrize(
    "forged",
    [
        {"resignations": [], "resigned": []},
        {
            "resignations": [{"seat": 2, "bot": "bot 2", "step": 1, "ms": 2.5}],
            "resigned": [2],
            "ranks": [1, 2],
        },
        {"resignations": [{"seat": 1, "bot": "bot 1", "step": 0, "ms": 2.5}]},
        {"resignations": [{"seat": 1, "bot": "bot 1", "step": 1, "ms": 9000}]},
        {"resignations": [{"seat": 9, "bot": "bot 1", "step": 1, "ms": 2.5}]},
        {"ranks": [1, 1]},
        {"ending": "checkmate"},
    ],
    ids=str,
)
def test_a_forged_resignation_is_refused(forged):
    document = json.loads(write_record(resigned_by(1, CHESS)))
    with pytest.raises(MismatchError):
        read_record(json.dumps(document | forged))


def test_both_transports_carry_a_resignation():
    request = referee_pb2.PlayRequest(answer=referee_pb2.Answer(id=3, resigns=True))
    assert read_protobuf(request.SerializeToString()) == Answer(3, "", resigns=True)
    assert read_line(b'{"answer": {"id": 3, "resigns": true}}') == Answer(3, "", resigns=True)
    assert isinstance(read_line(b'{"answer": {"id": 3, "resigns": "no"}}'), Malformed)
