"""The core limit, and the pause outside a bot's turn."""

import asyncio
import os
import sys
import time
from dataclasses import replace

import psutil
import pytest

from referee.match.limits import LIMITS_ENCODING, Limits
from referee.runtime.bot_runtime import BotRuntime
from referee.runtime.match_runner import MatchRunner, stopping
from referee.runtime.processes.core_limit import CoreLimit
from referee.runtime.seats.in_process_seat import InProcessSeat
from tests.support.commands import referee, wait_for
from tests.support.folders import matches, results, tournament
from tests.support.matches import scheduled_match
from tests.support.scripts import logged, script_bot
from tests.support.seats import WIDE, commands_of, needs_sandbox, play, process_seat, unruly

BOTH = Limits(cores=1, pause_outside_turn=True)
NEITHER = Limits(cores=0, pause_outside_turn=False)
needs_two_cores = pytest.mark.skipif(
    sys.platform != "linux" or len(os.sched_getaffinity(0)) < 2, reason="it needs Linux and two cores"
)
either_sandbox = pytest.mark.parametrize("sandbox", ["auto", "off"])


def test_the_settings_are_stored_only_when_they_are_used():
    assert LIMITS_ENCODING.encode(NEITHER).keys().isdisjoint({"cores", "pause_outside_turn"})
    referee("run", tournament())
    assert results()["limits"]["pause_outside_turn"] is True
    assert all(match["containment"]["pause_outside_turn"] and not match["faults"] for match in matches())
    referee("verify", "results/cup")
    assert BOTH.in_force(False, False, cores_limited=False)["cores"] is None


@needs_two_cores
@either_sandbox
def test_a_bot_starts_on_its_cores_and_cannot_stay_off_them(sandbox):
    script = """
        log([len(os.sched_getaffinity(0)), os.environ["GOMAXPROCS"]])
        os.sched_setaffinity(0, range(os.cpu_count()))
        while len(os.sched_getaffinity(0)) > 1:
            time.sleep(0.01)
    """
    (record,) = play(script_bot("wide", script), None, limits=Limits(sandbox, cores=1))
    assert (record.result.faults, logged(record)) == ((), [[1, "1"]])


@needs_two_cores
def test_bots_get_different_cores_while_any_are_free(monkeypatch):
    monkeypatch.setattr("referee.runtime.processes.core_limit._CLAIM", f"\0test-{os.getpid()}")
    available = sorted(os.sched_getaffinity(0))[:2]
    first, second, third, wide = (CoreLimit(count, available) for count in (1, 1, 1, 4096))
    for limit in first, second, third:
        limit.add_user("bot")
    assert first.cores != second.cores

    freed = second if third.cores == first.cores else first
    freed.remove_user("bot")
    third.move_if_crowded()
    assert third.cores == freed.cores
    wide.add_user("bot")
    assert list(wide.cores) == available
    for limit in first, second, third, wide:
        limit.remove_user("bot")


@needs_two_cores
def test_quick_bots_that_stop_sharing_a_core_keep_their_limit():
    async def run():
        async with BotRuntime() as runtime:
            seat = await process_seat(runtime, script_bot("quick", ""), Limits(cores=1))
            async with stopping([seat]):
                await seat.start(60_000)
                runtime.share_one_core(True)
                runtime.share_one_core(False)
                return {len(os.sched_getaffinity(pid)) for pid in seat.process.tree.members}

    assert asyncio.run(run()) == {1}


@either_sandbox
def test_every_process_of_a_bot_is_stopped_while_its_rival_thinks(sandbox):
    script = """
        import subprocess
        def on_message(kind, body):
            if kind == "turn":
                subprocess.Popen(["sleep", "60"], start_new_session=True)
    """
    limits, sleepers = replace(BOTH, sandbox=sandbox), []

    async def run():
        def watch(rival, message):
            if turn := message.get("turn"):
                root = next(iter(seat.process.tree.members.values()))
                family = [root, *root.children(recursive=True)]
                wait_for(lambda: all(member.status() == psutil.STATUS_STOPPED for member in family))
                sleepers.append(sum(member.name() == "sleep" for member in family))
                time.sleep(0.01)  # nobody is paused at once for a rival that has been quick
                rival.answer(turn["id"], turn["moves"][0])

        async with BotRuntime() as runtime:
            seat = await process_seat(runtime, script_bot("busy", script), limits)
            match = scheduled_match("epervier", 2, 1, {"max_turns": 4}, clock=WIDE, limits=limits)
            async with stopping([seat, InProcessSeat(runtime.stopwatch, watch)]) as seats:
                return await MatchRunner(match, seats, {}).play()

    assert not asyncio.run(run()).result.faults
    assert sleepers[-1] > 1


@needs_sandbox
def test_a_bot_cannot_send_the_signal_that_ends_a_pause():
    script = """
        import signal
        try:
            os.kill(os.getpid(), signal.SIGCONT)
        except PermissionError:
            log("refused")
    """
    bot = script_bot("restless", script)
    assert (logged(*play(bot, None, limits=BOTH)), logged(*play(bot, None, limits=NEITHER))) == (
        ["refused"],
        [],
    )


@either_sandbox
def test_a_paused_bot_gets_every_message_and_the_end_of_its_stream(sandbox):
    bot = script_bot("listener", "def on_message(kind, body): kind == 'turn' or log(kind)")
    records = play(bot, bot, matches=2, limits=replace(BOTH, sandbox=sandbox))
    for seat in 1, 2:
        assert logged(*records, seat=seat) == [*["match_start", "match_end"] * 2, "end of stream"]


@pytest.mark.parametrize("transport", ["stdio", "grpc"])
def test_a_paused_bot_that_will_not_exit_is_killed(transport):
    bot = unruly("linger", transport=transport)
    records = play(bot, None, matches=2, limits=BOTH)
    assert [record.result.faults for record in records] == [(), ()]
    wait_for(lambda: not commands_of(bot))
