import asyncio
import json
import os
import signal
import sys
import time
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import pytest

from referee.match.clock import SeatClock
from referee.match.limits import Limits
from referee.runtime.bot_runtime import BotRuntime
from referee.runtime.match_runner import stopping
from referee.runtime.stopwatch import TICK_MS, Stopwatch
from referee.workers.helper_process import default_jobs
from tests.support.commands import running, wait_for
from tests.support.folders import quick_bot
from tests.support.seats import WIDE, play, process_seat, unruly


@contextmanager
def on_one_core():
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


def test_the_stopwatch_runs_while_it_is_ticked_and_stands_still_while_it_is_not():
    real = [0.0]
    stopwatch = Stopwatch(lambda: real[0])
    for _ in range(100):
        real[0] += TICK_MS
        stopwatch.tick()
    assert stopwatch.now_ms() == 100 * TICK_MS
    with stopwatch.paused():
        real[0] += TICK_MS / 2
    assert stopwatch.now_ms() == 100 * TICK_MS
    real[0] += 2000
    assert stopwatch.now_ms() < 102 * TICK_MS


def test_stopping_the_referee_for_two_seconds_gives_no_fault():
    bot, traffic = unruly("slow", "turn", LATE_S=0.5), Path("traffic.log")
    words = (
        "match",
        "epervier",
        bot,
        "random",
        "--in-order",
        "--move-ms",
        1500,
        "--json",
        "--traffic",
        traffic,
    )
    with running(*words) as match:
        wait_for(lambda: traffic.exists() and 'seat 1 <- {"turn":{"id":3' in traffic.read_text())
        match.send_signal(signal.SIGSTOP)
        time.sleep(2)
        match.send_signal(signal.SIGCONT)
        assert json.loads(match.communicate()[0])["faults"] == []


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells how long a thread waited for a core")
def test_a_bot_that_burns_cpu_out_of_turn_cannot_make_another_lose_on_time():
    """On one core with eight burners, 60 ms of thought take half a second."""
    with on_one_core():
        bots = unruly("think", THINK_S=0.06), unruly("burn", "turn")
        (record,) = play(
            *bots, clock=replace(WIDE, move_ms=250), turns=2, limits=Limits(pause_outside_turn=False)
        )
    assert [fault for fault in record.result.faults if fault.seat == 1] == []


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux keeps processes on a core")
def test_the_default_jobs_are_no_more_than_the_cores_that_the_referee_may_use():
    with on_one_core():
        assert default_jobs() == 1


def test_a_bot_that_really_is_too_slow_gets_no_credit():
    (record,) = play(unruly("think", THINK_S=5), None, clock=replace(WIDE, move_ms=100))
    assert [fault.reason for fault in record.result.faults] == ["timeout"]


@pytest.mark.skipif(
    sys.platform != "linux" or os.sched_getscheduler(0) != os.SCHED_OTHER,
    reason="processes are kept on a core only under Linux's default scheduling policy",
)
def test_quick_bots_that_share_a_core_get_them_all_back_when_one_thinks(monkeypatch):
    # Other tests' referees may hold every core under the usual name.
    monkeypatch.setattr("referee.runtime.processes.cpu_affinity._CLAIM", f"\0test-{os.getpid()}")
    bot = quick_bot("thinker", "__import__('time').sleep(0.5) or str(len(os.sched_getaffinity(0)))")

    async def run():
        async with BotRuntime() as runtime:
            seat = await process_seat(runtime, bot, Limits(cores=0))
            async with stopping([seat]):
                await seat.start(60_000)
                runtime.share_one_core(True)
                shared = len(os.sched_getaffinity(0))
                answer, _ = await seat.ask(
                    lambda turn_id: {"turn": {"id": turn_id, "moves": []}}, SeatClock(WIDE)
                )
                return shared, int(answer.move), len(os.sched_getaffinity(0))

    cores = len(os.sched_getaffinity(0))
    assert asyncio.run(run()) == (1, cores, cores)
