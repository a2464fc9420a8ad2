"""Real bot processes, seated by the test itself."""

import asyncio
import secrets
import shutil
from pathlib import Path

import psutil

from referee.build.sources import named_source
from referee.match.clock import TimeControl
from referee.match.limits import Limits
from referee.runtime.bot_runtime import BotRuntime
from referee.runtime.builder import Builder
from referee.runtime.match_runner import MatchRunner, stopping
from referee.runtime.sandbox import this_system
from referee.runtime.seats.in_process_seat import InProcessSeat
from referee.runtime.seats.process_seat import ProcessSeat
from tests.support.commands import ROOT
from tests.support.folders import toml
from tests.support.machine import lacking
from tests.support.matches import scheduled_match

WIDE = TimeControl(move_ms=30_000, start_ms=60_000)
needs_sandbox = lacking(this_system().sandbox_problem())


def unruly(deed, phase="never", transport="stdio", **env):
    """Its folder. Each of its processes has that folder's name among its arguments."""
    folder = Path(f"{deed}-{secrets.token_hex(4)}")
    shutil.copytree(ROOT / "tests/bots/unruly", folder)
    run = ["{python}", "bot.py", deed, phase, folder.name]
    (folder / "bot.toml").write_text(toml({"run": run, "transport": transport, "env": env}))
    return folder.name


def commands_of(folder):
    """The command lines of a bot's processes, each read once: a process may end at any moment."""
    commands = (process.info["cmdline"] or [] for process in psutil.process_iter(["cmdline"]))
    return [" ".join(words) for words in commands if folder in words[1:] and "referee" not in words]


def first_mover(seat, message):
    if turn := message.get("turn"):
        seat.answer(turn["id"], turn["moves"][0])


async def process_seat(runtime, bot, limits):
    return ProcessSeat(runtime, await Builder(runtime, limits).build(named_source(bot)), limits)


def play(*bots, matches=1, clock=WIDE, limits=None, system=None, turns=4, secret_paths=(), **config):
    """Records of short Épervier matches. None is a seat that plays its first move, in this process."""
    limits = limits or Limits()

    async def run():
        async with BotRuntime(secret_paths) as runtime:
            runtime.system = system or runtime.system
            seats = [
                await process_seat(runtime, bot, limits)
                if bot
                else InProcessSeat(runtime.stopwatch, first_mover)
                for bot in bots
            ]
            records = []
            async with stopping(seats):
                for seed in range(1, matches + 1):
                    due = scheduled_match(
                        "epervier",
                        len(bots),
                        seed,
                        {"max_turns": turns},
                        clock=clock,
                        limits=limits,
                        **config,
                    )
                    records.append(
                        await MatchRunner(due, seats, runtime.containment(limits)).play(last=seed == matches)
                    )
            return records

    return asyncio.run(run())
