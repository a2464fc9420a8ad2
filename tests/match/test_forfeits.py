"""When a forfeit stops a match, and when the referee plays on for the seat."""

from dataclasses import replace

import pytest

from referee.match.faults import FaultCode, Violation
from referee.match.match import Match
from referee.match.record import PlayedBy
from referee.match.record_file import read_record, write_record
from referee.store.stored_match import pack, unpack
from referee.tournament.public_view import public_record
from tests.support.matches import play_out, scheduled_match

CRASH = Violation.of(FaultCode.STREAM_CLOSED)


def forfeited_at_once(game, violation=CRASH):
    match = Match(scheduled_match(game=game))
    seat = match.advance()
    match.fault_answer(violation, 1.0)
    return seat, play_out(match)


def opens_whole(record):
    stored = unpack(pack(record), record.scheduled.config)
    published = read_record(write_record(public_record(record)))
    return stored == record and published.history == record.history


def test_a_forfeit_stops_a_match_that_is_played_to_win():
    seat, record = forfeited_at_once("openspiel:chess")
    result = record.result
    assert record.history == ()
    assert (result.ranks[seat - 1], result.payoffs[seat - 1], result.payoffs[2 - seat]) == (2, -1, 1)
    assert (result.ending, result.forfeits) == ("crash", (seat,))
    assert opens_whole(record)


@pytest.mark.parametrize("game", ["epervier", "openspiel:leduc_poker"])
def test_a_match_that_is_played_for_points_goes_on_after_a_forfeit(game):
    _, record = forfeited_at_once(game)
    assert any(step.by is PlayedBy.REFEREE for step in record.history)
    assert opens_whole(record)


def test_a_stored_match_that_went_on_after_its_forfeit_still_opens():
    _, stopped = forfeited_at_once("openspiel:tic_tac_toe")
    _, record = forfeited_at_once("openspiel:tic_tac_toe", replace(*stopped.result.faults, stops_match=False))
    assert len(record.history) >= 5
    assert "stops_match" not in write_record(record)
    assert opens_whole(record)


def test_two_bots_that_fail_to_start_both_lose_a_match_with_no_moves():
    match = Match(scheduled_match(game="openspiel:chess"))
    for seat in 1, 2:
        match.fault_start(seat, CRASH)
    record = play_out(match)
    assert record.result.is_lost_by_all
    assert (record.history, record.result.payoffs) == ((), (-1, -1))
    assert opens_whole(record)
