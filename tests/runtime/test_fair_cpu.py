"""By default, a bot that thinks has its table's core to itself."""

import asyncio
import os
import sys
from contextlib import suppress
from dataclasses import replace
from types import SimpleNamespace

import psutil
import pytest

from referee.match.limits import Limits
from referee.runtime.bot_runtime import BotRuntime
from referee.runtime.match_runner import play_block
from referee.runtime.processes.process import Process
from referee.runtime.sandbox.portable import Launch
from referee.runtime.seats.in_process_seat import InProcessSeat
from referee.runtime.seats.pauses import SHORT_TURN_MS, Pauses
from referee.runtime.stopwatch import Stopwatch
from referee.workers.pool import tables_that_fit
from tests.support.commands import referee, referee_json
from tests.support.folders import quick_bot, tournament
from tests.support.matches import scheduled_match
from tests.support.scripts import logged, script_bot
from tests.support.seats import WIDE, first_mover, play, process_seat

pytestmark = pytest.mark.skipif(
    sys.platform != "linux" or len(os.sched_getaffinity(0)) < 2, reason="it needs Linux and two cores"
)

TELLS_ITS_CORES = "def on_message(kind, body): kind == 'turn' and log(sorted(os.sched_getaffinity(0)))"
# Its first turn lasts until each of two processes has had 0.3 s of CPU.
SEARCHES_IN_TWO_PROCESSES = """
    def on_message(kind, body):
        if kind == "turn" and body["id"] == 1:
            child, until = os.fork(), time.time() + 0.8
            while time.process_time() < 0.3 or time.time() < until:
                sum(range(10_000))
            os.waitpid(child, 0) if child else os._exit(0)
"""


@pytest.fixture
def own_claims(monkeypatch):
    """Other tests' referees may hold every core under the usual name."""
    monkeypatch.setattr("referee.runtime.processes.core_limit._CLAIM", f"\0test-{os.getpid()}")


class Rival(InProcessSeat):
    """It calls a function before each of its answers, and takes its time over it."""

    def __init__(self, stopwatch, before_answer):
        async def think(message):
            await before_answer()
            first_mover(self, message)

        def on_message(_, message):
            if "turn" in message:
                self.thinking = asyncio.create_task(think(message))

        super().__init__(stopwatch, on_message)


async def until(condition):
    async with asyncio.timeout(60):
        while not condition():
            await asyncio.sleep(0.02)


def is_stopped(seat):
    members = seat.process.tree.members.values()
    return all(member.status() == psutil.STATUS_STOPPED for member in members)


def short_match(seats=2, limits=None):
    return scheduled_match("epervier", seats, 1, {"max_turns": 2}, clock=WIDE, limits=limits or Limits())


@pytest.mark.usefixtures("own_claims")
def test_the_bots_of_a_table_share_one_core_from_their_start_and_another_table_has_another():
    bot = script_bot("teller", f"log(sorted(os.sched_getaffinity(0)))\n{TELLS_ITS_CORES}")

    async def run():
        records = []
        async with BotRuntime() as runtime:
            tables = [[await process_seat(runtime, bot, Limits()) for _ in range(n)] for n in (3, 2)]
            await asyncio.gather(
                *(play_block([short_match(len(seats))], seats, {}, records.append) for seats in tables)
            )
        return records

    first, second = (
        {tuple(cores) for seat in range(1, 4) for cores in logged(record, seat=seat)}
        for record in asyncio.run(run())
    )
    assert [len(cores) for cores in (*first, *second)] == [1, 1]
    assert first != second


@pytest.mark.usefixtures("own_claims")
def test_an_arenas_builds_and_checks_keep_off_the_cores_of_its_tables():
    tables, bot = len(os.sched_getaffinity(0)) - 1, script_bot("teller", TELLS_ITS_CORES)

    async def run():
        async with BotRuntime() as arena, BotRuntime() as worker:
            arena.keep_off_tables(short_match().config, tables)
            script = "import os; print(*os.sched_getaffinity(0))"
            build = Process(arena, Launch((sys.executable, "-c", script), arena.folder, Limits("off")))
            await build.start()
            await build.stop(60)
            records = []
            for runtime in arena, worker:
                seats = [await process_seat(runtime, bot, Limits()) for _ in range(2)]
                await play_block([short_match()], seats, {}, records.append)
            return [int(build.log.take())], *(logged(record)[0] for record in records)

    build, check, table = asyncio.run(run())
    assert build == check != table


def test_a_bot_that_has_said_hello_is_paused_while_another_starts():
    async def run():
        class SlowStarter(InProcessSeat):
            async def open(self):
                await until(lambda: early.connection and is_stopped(early))
                return await super().open()

        records = []
        async with BotRuntime() as runtime:
            early = await process_seat(runtime, quick_bot("early"), Limits())
            seats = [early, SlowStarter(runtime.stopwatch, first_mover)]
            await play_block([short_match()], seats, {}, records.append)
        return records[0]

    assert asyncio.run(run()).result.faults == ()


def test_the_others_are_paused_at_once_for_a_thinker_and_only_in_a_long_turn_for_a_quick_bot():
    mover, other = SimpleNamespace(resume=lambda: None), InProcessSeat(Stopwatch(), first_mover)
    pauses, paused = Pauses([mover, other]), []
    other.pause = lambda: paused.append(mover.recent_ms)
    for mover.recent_ms in SHORT_TURN_MS * 2, SHORT_TURN_MS / 2:
        pauses.before_turn(mover)
    assert paused == [SHORT_TURN_MS * 2]
    mover.on_long_turn(mover)
    assert paused == [SHORT_TURN_MS * 2, SHORT_TURN_MS / 2]


def test_a_bot_is_paused_when_a_rival_that_was_quick_starts_to_think(monkeypatch):
    monkeypatch.setattr("referee.runtime.seats.pauses.SHORT_TURN_MS", 1e9)

    async def run():
        records = []
        async with BotRuntime() as runtime:
            seat = await process_seat(runtime, quick_bot("waiting"), Limits())
            rival = Rival(runtime.stopwatch, lambda: until(lambda: is_stopped(seat)))
            await play_block([short_match()], [seat, rival], {}, records.append)
        return records[0]

    assert asyncio.run(run()).result.faults == ()


def test_without_a_sandbox_a_bot_that_keeps_waking_itself_is_ended():
    """The test sends the signals, since a stop can disarm a timer of the bot's own."""
    script = """
        import threading
        def spin():
            while True: pass
        threading.Thread(target=spin, daemon=True).start()
    """
    limits = Limits("off")

    def wake_unless_ended(seat):
        if not seat.process or seat.process.status:
            return True
        for member in seat.process.tree.members.values():
            with suppress(psutil.Error):
                member.resume()
        return False

    async def run():
        records = []
        async with BotRuntime() as runtime:
            seat = await process_seat(runtime, script_bot("restless", script), limits)
            rival = Rival(runtime.stopwatch, lambda: until(lambda: wake_unless_ended(seat)))
            await play_block([short_match(limits=limits)], [rival, seat], {}, records.append)
        return records[0]

    (fault,) = asyncio.run(run()).result.faults
    assert (fault.seat, fault.reason, fault.code) == (2, "processes", "ran-while-paused")


@pytest.mark.parametrize("sandbox", ["auto", "off"])
def test_the_memory_of_a_process_whose_main_thread_has_exited_is_counted(sandbox):
    script = """
        import ctypes, threading
        def hoard():
            while "zombie" not in open("/proc/self/status").read():
                time.sleep(0.01)
            kept = b"x" * (200 << 20)
            time.sleep(60)
        if not os.fork():
            threading.Thread(target=hoard).start()
            ctypes.CDLL(None).pthread_exit(None)
        time.sleep(30)
    """
    (record,) = play(script_bot("headless", script), None, limits=Limits(sandbox, memory_mb=150))
    assert [fault.code for fault in record.result.faults] == ["memory-limit"]


@pytest.mark.parametrize(
    ("cores", "pauses", "tables"), [(1, True, 12), (4, True, 3), (2, False, 2), (0, False, 12), (16, True, 1)]
)
def test_by_default_no_more_tables_play_than_have_cores_of_their_own(monkeypatch, cores, pauses, tables):
    monkeypatch.setattr("referee.workers.pool.default_jobs", lambda: 12)
    limits = replace(Limits(), cores=cores, pause_outside_turn=pauses)
    assert tables_that_fit(short_match(3, limits).config) == tables


def test_flags_ask_for_more_cores_and_for_the_opponents_time():
    bot = quick_bot("mine")
    words = ("match", "epervier", bot, bot, "-o", "max_turns=2", "--move-ms", 20_000, "--start-ms", 60_000)
    usual = referee_json(*words)["containment"]
    asked = referee_json(*words, "--cores", 2, "--no-pause-outside-turn")["containment"]
    assert (usual["cores"], usual["pause_outside_turn"]) == (1, True)
    assert (asked["cores"], "pause_outside_turn" in asked) == (2, False)


@pytest.mark.long
@pytest.mark.parametrize(("cores", "notices"), [(None, 1), (2, 0)])
def test_a_run_tells_once_of_a_bot_whose_threads_are_held_to_one_core(cores, notices):
    bots = [script_bot("wide", SEARCHES_IN_TWO_PROCESSES), quick_bot("plain")]
    cup = tournament(bots=bots, deals=1, options={"max_turns": 2}, limits=cores and {"cores": cores})
    told = referee("run", cup).stderr
    assert (told.count("wide computes in several threads"), told.count("held to")) == (notices, notices)


@pytest.mark.long
def test_a_match_tells_of_a_bot_whose_threads_are_held_to_one_core():
    bot = script_bot("wide", SEARCHES_IN_TWO_PROCESSES)
    told = referee("match", "epervier", bot, bot, "-o", "max_turns=2", "--move-ms", 20_000).stderr
    assert told.count("which are held to one core") == 1
