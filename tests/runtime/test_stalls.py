"""What a bot is charged for a turn during which the referee could not run."""

import asyncio
from dataclasses import replace
from pathlib import Path

import pytest

from referee.match.limits import Limits
from referee.runtime.bot_runtime import BotRuntime
from referee.runtime.match_runner import MatchRunner, stopping
from referee.runtime.seats.in_process_seat import InProcessSeat
from referee.runtime.stopwatch import Stopwatch
from tests.support.commands import wait_for
from tests.support.matches import scheduled_match
from tests.support.scripts import script_bot
from tests.support.seats import WIDE, first_mover, play, process_seat

SECOND_TURN = """
def burn(seconds):
    until = time.process_time() + seconds
    while time.process_time() < until:
        pass
def on_message(kind, body):
    if kind == "turn" and body["id"] == 2:
        {deed}
        open({done!r}, "w").close()
"""


def play_with_a_stall(deed):
    """The referee is held up from when it sends the second turn until the bot has done the deed."""
    done, limits, containment = Path("done").resolve(), Limits("off"), {"sandbox": "none"}
    bot = script_bot("thinker", SECOND_TURN.format(deed=deed, done=str(done)))

    async def run():
        async with BotRuntime() as runtime:
            seat = await process_seat(runtime, bot, limits)
            tell = seat.tell

            def tell_and_stall(message):
                tell(message)
                if message.get("turn", {}).get("id") == 2:
                    wait_for(done.exists)

            seat.tell = tell_and_stall
            match = scheduled_match("epervier", 2, 1, {"max_turns": 4}, clock=replace(WIDE, move_ms=500))
            async with stopping([seat, InProcessSeat(runtime.stopwatch, first_mover)]) as seats:
                return await MatchRunner(match, seats, containment).play()

    result = asyncio.run(run()).result
    assert done.exists() and containment == {"sandbox": "none"}
    return [fault.code for fault in result.faults], result.containment


def test_cpu_time_used_during_a_stall_is_charged():
    assert play_with_a_stall("burn(1.5)")[0] == ["late-answer"]


def test_a_stall_that_could_hide_a_late_answer_is_recorded_and_costs_nobody():
    assert play_with_a_stall("time.sleep(1)") == ([], {"sandbox": "none", "stalled": True})


def test_a_match_whose_clocks_held_does_not_mention_stalls():
    (record,) = play(script_bot("steady", ""), None)
    assert "stalled" not in record.result.containment


@pytest.mark.parametrize("known_step_ms", [15.625, 1])
def test_a_coarse_timer_is_not_taken_for_stalls_whether_or_not_it_is_expected(known_step_ms):
    real = [0.0]
    stopwatch = Stopwatch(lambda: real[0], known_step_ms)
    for _ in range(640):
        stopwatch.tick()
        real[0] += 15.625
    assert stopwatch.now_ms() == pytest.approx(10_000, abs=50)
    real[0] += 2000
    assert stopwatch.now_ms() == pytest.approx(10_000, abs=50)
