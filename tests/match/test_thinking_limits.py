from dataclasses import replace

import pytest

from referee.inputs.errors import InputError
from referee.match.clock import TimeControl
from referee.match.match import Match
from referee.match.record_file import read_record, write_record
from referee.match.replay import MismatchError
from referee.match.scheduled import BotId
from referee.match.thinking_limits import ThinkingLimits, with_limits
from referee.protocol.messages import SeatMessages
from referee.store.stored_match import pack, unpack_result
from tests.support.matches import play_out, scheduled_match

BY_MOVE = TimeControl(move_ms=1000)
BANK = TimeControl(move_ms=0, bank_ms=9000, increment_ms=90)


def with_first_bot_limited(limits):
    scheduled = scheduled_match(options={"max_turns": 2})
    return replace(scheduled, bots=(scheduled.bots[0]._replace(limits=limits), scheduled.bots[1]))


@pytest.mark.parametrize(
    ("shared", "limits", "clock"),
    [
        (BY_MOVE, ThinkingLimits(move_ms=50), (50, 0, 0)),
        (BY_MOVE, ThinkingLimits(bank_ms=5000), (0, 5000, 0)),
        (BY_MOVE, ThinkingLimits(depth=3), (1000, 0, 0)),
        (BANK, ThinkingLimits(bank_ms=5000), (0, 5000, 90)),
        (BANK, ThinkingLimits(increment_ms=0), (0, 9000, 0)),
        (BANK, ThinkingLimits(move_ms=50), (50, 9000, 90)),
        (BANK, ThinkingLimits(move_ms=50, bank_ms=0), (50, 0, 0)),
        (BANK, ThinkingLimits(depth=3).for_engine(), (60_000, 0, 0)),
        (BY_MOVE, ThinkingLimits(nodes=3, move_ms=50).for_engine(), (50, 0, 0)),
    ],
)
def test_a_bots_own_limits_replace_those_of_the_match(shared, limits, clock):
    own = limits.time_control(shared)
    assert (own.move_ms, own.bank_ms, own.increment_ms) == clock


def test_only_that_bot_is_told_its_limits_and_held_to_them():
    match = Match(with_first_bot_limited(ThinkingLimits(move_ms=50, depth=4)))
    starts = [SeatMessages(match, seat).match_start()["match_start"] for seat in (1, 2)]
    assert [(start["clock"]["move_ms"], start["depth"]) for start in starts] == [(50, 4), (1000, 0)]
    assert match.advance() == 1
    assert match.check_answer(match.moves[0], 200)
    match.answer(match.moves[0], 1)
    assert match.advance() == 2
    assert match.check_answer(match.moves[0], 200) is None


def test_limits_are_stored_and_are_part_of_the_id():
    scheduled = with_first_bot_limited(ThinkingLimits(move_ms=50))
    record = play_out(Match(scheduled))
    assert scheduled.id != with_first_bot_limited(ThinkingLimits()).id
    assert BotId.from_json(scheduled.bots[0].to_json()) == scheduled.bots[0]
    assert scheduled.bots[1].to_json() == ["bot 2", "0"]
    assert unpack_result(pack(record), scheduled.config).labels == ("bot 1 (move_ms=50)", "bot 2")
    assert read_record(write_record(record)).scheduled.bots == scheduled.bots
    with pytest.raises(MismatchError, match="id"):
        read_record(write_record(record).replace('{"move_ms": 50}', '{"move_ms": 500}'))


def test_a_name_that_spells_a_limit_does_not_show_it_twice():
    assert with_limits("mine move_ms=50", {"move_ms": 50, "depth": 2}) == "mine move_ms=50 (depth=2)"


def test_an_increment_needs_a_bank():
    with pytest.raises(InputError, match="bot 1: increment_ms is added to a bank"):
        with_first_bot_limited(ThinkingLimits(increment_ms=5))
