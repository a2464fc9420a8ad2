"""Results folders filled in this process, by players who draw lots."""

import asyncio
import random
from dataclasses import replace
from pathlib import Path

from referee.match.faults import Offence, Reason
from referee.match.fixture import Identity
from referee.match.match import Match
from referee.match.record import LogEntry
from referee.players.program import Program
from referee.report.outputs import write_outputs
from referee.tournament.contest import Absentee, Seed
from referee.tournament.file import read_tournament
from referee.tournament.packing import pack
from referee.tournament.pool import Pool
from referee.tournament.runner import Runner
from referee.tournament.store import open_store
from tests.support.folders import tournament

AWKWARD = ["<b>x</b>", "=1+1", "[/red]", "a|b", "../x", "Zoé", "bell\x07\x1b[2J"]
AWKWARD_LOG = "</script></pre><img src=x onerror=alert(1)>\x00\x1b[31m]]> [/red]\n"


class Lots(Pool):
    """The bot named =1+1 crashes in deal 1."""

    capacity = 1

    async def play(self, block, deliver):
        for fixture in block.fixtures:
            match, lots, logs = Match(fixture), random.Random(fixture.key), []
            while seat := match.advance():
                if fixture.bots[seat - 1].name == "=1+1" and fixture.deal == 1:
                    logs.append(LogEntry(len(match.history), seat, AWKWARD_LOG))
                    match.fault_answer(Offence(Reason.CRASH, "<i>exited</i>", stderr=AWKWARD_LOG), 1)
                else:
                    match.answer(lots.choice(match.moves), lots.randrange(50))
            deliver(pack(replace(match.record(), logs=tuple(logs))))

    async def close(self):
        pass


def played(names, folder="results/cup", **keys):
    bots = tuple(Identity(name, "0") for name in names)
    contest = read_tournament(Path(tournament(**keys))).contest(
        bots, (Absentee("<u>", f"broken\n{AWKWARD_LOG}"),)
    )
    contest = replace(contest, seed=Seed("1", drawn=False))
    with open_store(Path(folder), create=True) as store:
        runner = Runner(store, Lots(), [Program(bot, ()) for bot in bots], [])
        runner.begin(contest)
        asyncio.run(runner.run(contest))
        write_outputs(store)
    return Path(folder).resolve()
