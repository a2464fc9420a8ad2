"""Whatever a bot does, it alone pays, the others finish, and none of its processes is left."""

import signal
from dataclasses import replace
from pathlib import Path

import psutil
import pytest

from referee.match.limits import Limits
from referee.match.record import PlayedBy
from referee.match.record_file import read_record, write_record
from referee.match.replay import verify
from referee.runtime.sandbox.portable import System
from referee.store.stored_match import pack, unpack
from tests.support.commands import alive, running, wait_for
from tests.support.folders import tournament
from tests.support.seats import WIDE, commands_of, play, unruly

both_transports = pytest.mark.parametrize("transport", ["grpc", "stdio"])
SHORT = replace(WIDE, move_ms=1200)


def survive(bot, **config):
    *_, record = play(None, bot, None, **config)
    verify(record)
    assert len(record.result.details["grid"]) == 3
    wait_for(lambda: not commands_of(bot), 10)
    return record


@both_transports
@pytest.mark.parametrize(
    ("deed", "phase", "reason", "detail"),
    [
        ("exit", "start", "no-start", "exited with status 3 before its hello"),
        ("exit", "turn", "crash", "exited with status 3"),
        ("exit", "end", "crash", "exited with status 3"),
        ("segfault", "turn", "crash", "was killed by SIGSEGV"),
        ("hang", "start", "no-start", "sent no hello within 1200 ms"),
        ("hang", "hello", "timeout", "with 1200 ms allowed"),  # it never reads its input
        ("hang", "turn", "timeout", "no answer after"),
        ("hang", "end", "timeout", "no answer after"),
        ("close", "hello", "crash", "closed its stream"),
        ("close", "turn", "crash", "closed its stream"),
        ("close", "end", "crash", "closed its stream"),
        ("twice", "turn", "malformed", "with id 3 when turn 4 was due"),
        ("unasked", "end", "malformed", "with id 1 when turn"),
        ("old-id", "turn", "malformed", "with id 2 when turn 3 was due"),
        ("illegal", "turn", "illegal", '"[/red]z9" is not one of the legal moves'),
        ("not-utf8", "turn", "malformed", "UTF-8"),
        ("endless", "turn", "malformed", "longer than 64 KB"),
        ("huge", "turn", "malformed", "longer than 64 KB"),
        ("eat", "turn", "memory", "used more than 200 MB"),
        ("gulp", "turn", "memory", "ran out of memory"),
        ("breed", "turn", "processes", "ran more than 32 processes"),
    ],
)
def test_a_fault_has_the_right_reason_and_the_right_seat(transport, deed, phase, reason, detail):
    clock = WIDE if deed != "hang" else replace(SHORT, start_ms=1200) if phase == "start" else SHORT
    bot = unruly(deed, phase, transport)
    result = survive(bot, matches=1 + (phase == "end"), clock=clock, limits=Limits(memory_mb=200)).result
    (fault,) = result.faults
    assert (fault.seat, fault.reason, fault.forfeit, result.ranks[1]) == (2, reason, True, 3)
    assert detail in fault.detail


def test_a_message_that_grpc_refuses_is_too_long_however_slowly_the_bot_exits():
    bot = unruly("huge", "turn", "grpc")
    script = Path(bot, "bot.py")
    script.write_text("import atexit, time; atexit.register(time.sleep, 60)\n" + script.read_text())
    assert [fault.code for fault in survive(bot).result.faults] == ["message-too-long"]


@both_transports
def test_a_bot_that_closes_its_stream_before_its_hello_does_not_start(transport):
    (fault,) = survive(unruly("close", "start", transport), clock=replace(WIDE, start_ms=1200)).result.faults
    assert (fault.seat, fault.reason) == (2, "no-start")


@both_transports
def test_a_late_answer_is_never_taken_for_the_next_turns(transport):
    bot = unruly("late", "turn", transport)
    record = survive(bot, clock=replace(WIDE, move_ms=1000), tolerated_faults=1)
    (fault,) = record.result.faults
    assert (fault.reason, fault.forfeit) == ("timeout", False)
    assert fault.overrun_ms > 200
    later = [
        step.by
        for step in record.history[fault.step :]
        if step.seat == 2 and step.by in (PlayedBy.BOT, PlayedBy.REFEREE)
    ]
    assert later[0] is PlayedBy.REFEREE
    assert set(later[1:]) == {PlayedBy.BOT}


def test_a_tolerated_crash_restarts_the_bot_within_the_match():
    faults = survive(unruly("exit", "turn"), tolerated_faults=1).result.faults
    assert [(fault.reason, fault.forfeit) for fault in faults] == [("crash", False), ("crash", True)]


@both_transports
def test_a_bot_that_floods_its_log_plays_on_and_the_log_is_cut(transport):
    record = survive(unruly("chatter", "turn", transport))
    log = "".join(entry.shown_in("en") for entry in record.logs)
    assert not record.result.faults
    assert 32 << 10 < len(log) < 33 << 10
    assert log.endswith("[cut: the limit is 32 KB a match]\n")
    assert read_record(write_record(record)).logs == unpack(pack(record), record.scheduled.config).logs
    assert read_record(write_record(record)).logs == record.logs


@both_transports
def test_a_log_is_kept_beside_its_turn_and_a_polite_bot_has_time_for_last_words(transport):
    record = survive(unruly("farewell", transport=transport))
    asked = [index for index, step in enumerate(record.history) if step.seat == 2 and step.by is PlayedBy.BOT]
    expected = [(step, 2, f"turn {number}\n") for number, step in enumerate(asked, 1)]
    assert [entry[:3] for entry in record.logs] == [*expected, (len(record.history), 2, "farewell\n")]


@both_transports
@pytest.mark.parametrize("sandbox", ["auto", "off"])
def test_a_grandchild_that_left_its_session_and_ignores_sigterm_is_ended(transport, sandbox):
    assert not survive(unruly("grandchild", "turn", transport), limits=Limits(sandbox)).result.faults


def test_a_wrong_token_is_no_start_and_a_used_one_opens_no_second_stream():
    (wrong,) = survive(unruly("wrong-token", "start", "grpc")).result.faults
    assert (wrong.reason, "the token is wrong" in wrong.stderr) == ("no-start", True)
    (used,) = survive(unruly("used-token", "turn", "grpc")).result.faults
    assert "StatusCode.UNAUTHENTICATED True" in used.stderr


@both_transports
def test_the_portable_fallback_plays_and_still_watches_memory(transport):
    limits = Limits("off", memory_mb=200)
    result = survive(unruly("eat", "turn", transport), system=System(), limits=limits).result
    assert [fault.reason for fault in result.faults] == ["memory"]
    assert (result.containment["sandbox"], result.containment["file_mb"]) == ("none", None)


@pytest.mark.long
@pytest.mark.parametrize("sandbox", ["auto", pytest.param("off", marks=pytest.mark.long)])
@pytest.mark.parametrize(
    "number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL], ids=lambda number: number.name
)
def test_however_the_referee_ends_no_process_is_left(number, sandbox):
    bots = [unruly("grandchild", "hello", "grpc"), unruly("hang", "turn", "stdio")]
    with running("run", tournament(bots=bots, sandbox=sandbox), "--jobs", 1) as run:
        wait_for(lambda: any("os.fork()" in command for command in commands_of(bots[0])))
        tree = psutil.Process(run.pid).children(recursive=True)
        run.send_signal(number)
        assert run.wait(30) == (-number if number == signal.SIGKILL else 130)
    wait_for(lambda: not alive(tree) and not commands_of(bots[0]) and not commands_of(bots[1]), 30)


def test_a_bot_that_leaves_in_good_order_between_matches_is_only_started_again():
    assert [record.result.faults for record in play(unruly("leave", "end"), None, matches=3)] == [()] * 3
    assert [fault.reason for fault in survive(unruly("leave", "turn")).result.faults] == ["crash"]
