"""Results folders filled in this process, by players that move at random."""

import asyncio
import random
from dataclasses import replace
from pathlib import Path

from referee.match.faults import FaultReason, Violation
from referee.match.match import Match
from referee.match.record import LogEntry
from referee.match.scheduled import BotId
from referee.report.outputs import write_outputs
from referee.runtime.program import Program
from referee.store.opening import open_store
from referee.store.stored_match import pack
from referee.store.tournament_state import ExcludedBot, Seed
from referee.tournament.config import load_tournament
from referee.tournament.opening import Workers
from referee.tournament.publication import publish
from referee.tournament.run import RunOptions
from referee.workers.pool import Pool
from tests.support.folders import tournament

AWKWARD = ["<b>x</b>", "=1+1", "[/red]", "a|b", "../x", "Zoé", "bell\x07\x1b[2J"]
AWKWARD_LOG = "</script></pre><img src=x onerror=alert(1)>\x00\x1b[31m]]> [/red]\n"


class RandomPlayers(Pool):
    """The bot named =1+1 crashes in deal 1."""

    capacity = 1

    async def play(self, block, deliver):
        for scheduled in block.matches:
            match, lots, logs = Match(scheduled), random.Random(scheduled.key), []
            while seat := match.advance():
                if scheduled.bots[seat - 1].name == "=1+1" and scheduled.deal == 1:
                    logs.append(LogEntry(len(match.history), seat, AWKWARD_LOG))
                    match.fault_answer(Violation(FaultReason.CRASH, "<i>exited</i>", stderr=AWKWARD_LOG), 1)
                else:
                    match.answer(lots.choice(match.moves), lots.randrange(50))
            deliver(pack(replace(match.record(), logs=tuple(logs))))

    async def close(self):
        pass


async def nothing_to_repair():
    pass


def played(names, folder="results/cup", **keys):
    bots = tuple(BotId(name, "0") for name in names)
    excluded = (ExcludedBot("<u>", f"broken\n{AWKWARD_LOG}"),)
    state = load_tournament(tournament(**keys)).initial_state(bots, excluded)
    state = replace(state, seed=Seed("1", drawn=False))
    with open_store(Path(folder), create=True) as store:
        programs = {bot: Program(bot, ()) for bot in bots}
        workers = Workers(RandomPlayers(), programs, (), nothing_to_repair)
        asyncio.run(workers.play(state, store, RunOptions()))
        publish(store, write_outputs)
    return Path(folder).resolve()
