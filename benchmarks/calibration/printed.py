"""Plays a tournament or a comparison into a store, and reads its figures back from what is printed."""

import asyncio
import math
import re
import tempfile
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from benchmarks.calibration.players import PolicyPlayers
from referee.match.scheduled import BotId
from referee.report.exports.summary import summary
from referee.report.terminal.comparison import describe_outcome
from referee.runtime.program import Program
from referee.store.opening import open_store
from referee.store.run_history import GateReport
from referee.store.tournament_state import Seed
from referee.tournament.book import NamedStart, PositionList
from referee.tournament.compare import play_until_verdict
from referee.tournament.config import load_tournament
from referee.tournament.pairs import measured_by
from referee.tournament.sequential_test import SequentialTest
from referee.tournament.stage_runner import StageRunner
from referee.tournament.tabulate import tabulate

_NUMBER = r"([-+][\d.]+)"


def printed_standings(keys, policies, seed):
    """Each bot's row of the summary. `keys` are those of a tournament file."""
    with _runner(keys, policies, seed) as (state, runner):
        runner.begin(state)
        asyncio.run(runner.run(state))
        lines = summary(tabulate(runner.store), GateReport([], None)).splitlines()
    return {bot: next(line for line in lines if f"| {bot} |" in line) for bot in policies}


def printed_verdict(keys, policies, seed, by, elo1, starts=(), max_pairs=20_000):
    """The line of `referee compare` that begins with PASS, FAIL or INCONCLUSIVE, and the number of pairs."""
    with _runner(keys, policies, seed) as (state, runner):
        book = PositionList([NamedStart("", state.config.rules, start) for start in starts])
        state = replace(measured_by(by, state), starts=tuple(book.drawn(state.config, state.seed.value)))
        test = SequentialTest(state.config.rules, tuple(policies), by, 0, elo1, max_pairs)
        asyncio.run(play_until_verdict(test, state, runner, 1, lambda: None))
    return re.search("^(PASS|FAIL|INCONCLUSIVE).*", describe_outcome(test), re.MULTILINE)[0], test.pairs


def interval_in(text):
    """The interval that a line of text claims, or None."""
    if found := re.search(f"{_NUMBER} … {_NUMBER}", text):
        return float(found[1]), float(found[2])
    if found := re.search(rf"{_NUMBER} ± ([\d.]+)", text):
        return float(found[1]) - float(found[2]), float(found[1]) + float(found[2])
    if found := re.search(f"(?:≥|at least) {_NUMBER}", text):
        return float(found[1]), math.inf
    if found := re.search(f"(?:≤|at most) {_NUMBER}", text):
        return -math.inf, float(found[1])
    return None


@contextmanager
def _runner(keys, policies, seed):
    async def nothing_to_repair():
        pass

    bots = tuple(BotId(name, "1") for name in policies)
    state = replace(load_tournament(keys).initial_state(bots, ()), seed=Seed(str(seed), drawn=False))
    programs = {bot: Program(bot, ()) for bot in bots}
    with tempfile.TemporaryDirectory() as folder, open_store(Path(folder), create=True) as store:
        store.db.execute("PRAGMA synchronous = OFF")
        yield state, StageRunner(store, PolicyPlayers(policies), programs, [], nothing_to_repair)
