"""The instructions that a worker runs for each decision. Unlike a time, the count barely varies.

Valgrind counts them, so no hardware counter is needed. The bots and the kernel are not counted.
"""

import asyncio
import pickle
import re
import shutil
import subprocess
import sys
import time

from benchmarks.method import Row
from benchmarks.running import ROOT
from referee.build.sources import named_source
from referee.match import dice
from referee.match.scheduled import ScheduledMatch
from referee.runtime.bot_runtime import BotRuntime
from referee.runtime.builder import Builder
from referee.store.stored_match import unpack_result
from referee.tournament.match_settings import read_match_config
from referee.workers import worker
from referee.workers.pool import Block

_SHORT, _LONG = 200, 400
_VALGRIND_SLOWDOWN = 20


def rows():
    what = "A worker's instructions for a decision, C++ kit"
    if not shutil.which("valgrind"):
        yield Row(what, "skipped: valgrind is not installed")
        return
    asyncio.run(_play(1))  # this builds the kit
    # The difference between two blocks leaves out start-up.
    (few, few_decisions), (many, many_decisions) = (_counted(run) for run in [_start(_SHORT), _start(_LONG)])
    yield Row(what, f"{(many - few) / (many_decisions - few_decisions):,.0f}")


def _start(deals):
    valgrind = ["valgrind", "--tool=cachegrind", "--cache-sim=no", "--cachegrind-out-file=/dev/null"]
    return subprocess.Popen(
        ["env", "PYTHONHASHSEED=0", *valgrind, sys.executable, "-m", __name__, str(deals)],
        cwd=ROOT,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )


def _counted(run):
    output, _ = run.communicate()
    assert run.returncode == 0, output
    instructions = re.search(rf"=={run.pid}== I +refs: +([\d,]+)", output)[1]
    return int(instructions.replace(",", "")), int(re.search(r"(\d+) decisions", output)[1])


async def _play(deals):
    config, reports = read_match_config("epervier", 2, {}), []
    async with BotRuntime() as runtime:
        bot = await Builder(runtime, config.limits).build(named_source(f"{ROOT}/sample_bots/cpp", "epervier"))
        matches = [
            ScheduledMatch(config, deal, dice.deal_seed("1", deal), (bot.identity,) * 2)
            for deal in range(1, deals + 1)
        ]
        await worker.play(
            runtime,
            Block((bot, bot), tuple(matches)),
            lambda match: reports.append((match, pickle.dumps(match))),
        )
    return sum(unpack_result(match, config).decisions for match, _ in reports)


def _slow_down(clock):
    """So that the work that timers start keeps its usual share."""
    return lambda: clock() / _VALGRIND_SLOWDOWN


if __name__ == "__main__":
    time.perf_counter, time.monotonic = _slow_down(time.perf_counter), _slow_down(time.monotonic)
    worker.collect_garbage_rarely()
    print(asyncio.run(_play(int(sys.argv[1]))), "decisions")
