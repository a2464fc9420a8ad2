"""Real bot processes, seated by the test itself."""

import asyncio
import secrets
import shutil
from pathlib import Path

import psutil

from referee.match.clock import Clock
from referee.match.limits import Limits
from referee.players.building.build import Builder
from referee.players.building.sources import named_source
from referee.players.conductor import Conductor, seated
from referee.players.host import Host
from referee.players.other_seats import InnerSeat
from referee.players.process_seat import ProcessSeat
from referee.players.system import this_system
from tests.support.commands import ROOT
from tests.support.folders import toml
from tests.support.machine import lacking
from tests.support.matches import fixture

WIDE = Clock(move_ms=30_000, start_ms=60_000)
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


async def process_seat(host, bot, limits):
    return ProcessSeat(host, await Builder(host, limits).build(named_source(bot)), limits)


def play(*bots, matches=1, clock=WIDE, limits=None, system=None, turns=4, secret_paths=(), **terms):
    """Records of short Épervier matches. None is a seat that plays its first move, in this process."""
    limits = limits or Limits()

    async def run():
        async with Host(secret_paths) as host:
            host.system = system or host.system
            seats = [
                await process_seat(host, bot, limits) if bot else InnerSeat(host.stopwatch, first_mover)
                for bot in bots
            ]
            records = []
            async with seated(seats):
                for seed in range(1, matches + 1):
                    due = fixture(
                        "epervier", len(bots), seed, {"max_turns": turns}, clock=clock, limits=limits, **terms
                    )
                    records.append(
                        await Conductor(due, seats, host.containment(limits)).play(last=seed == matches)
                    )
            return records

    return asyncio.run(run())
