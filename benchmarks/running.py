"""Real tournaments, timed from inside the coordinator so that start-up can be told apart."""

import asyncio
import tempfile
import time
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from referee.inputs.forms import fill
from referee.tournament.contest import Seed
from referee.tournament.field import build_field, find_field
from referee.tournament.file import Tournament, TournamentForm
from referee.tournament.pool import LocalPool
from referee.tournament.runner import Runner
from referee.tournament.store import open_store

ROOT = Path(__file__).parents[1]


class Run(NamedTuple):
    decision_us: float
    """Over all matches but the first of each block. With several jobs, only `seconds` means anything."""
    start_ms: float
    """From the end of one block to the end of the next one's first match."""
    seconds: float
    decisions: int
    records: list


def play(bots, deals, jobs=1, records=0, pool=None, **keys):
    form = fill(TournamentForm, {"game": "epervier", "bots": bots, "deals": deals, **keys})
    tournament = Tournament(ROOT / "bench.toml", "bench", form, form.terms(ROOT))
    field, times = find_field(tournament), []

    async def run(store):
        await build_field(tournament, field, store.folder, lambda name: None)
        contest = replace(
            tournament.contest(tuple(p.identity for p in field.programs), ()), seed=Seed("1", False)
        )
        workers = pool(field) if pool else LocalPool(jobs)
        runner = Runner(store, workers, field.programs, [])
        runner.on_progress = lambda _: times.append(time.perf_counter())
        runner.begin(contest)
        async with workers:
            await runner.run(contest)

    with tempfile.TemporaryDirectory() as folder, open_store(Path(folder), create=True) as store:
        asyncio.run(run(store))
        decisions = sum(result.decisions for result in store.results())
        kept = [record for record, _ in zip(store.records(), range(records), strict=False)]
    # A block's first match waits for its bots to start, and its last for them to exit.
    start_s = times[deals + 1] - times[deals - 1]
    steady_s = (times[deals - 1] - times[1]) + (times[-2] - times[deals + 1])
    return Run(
        steady_s / (2 * deals - 4) / (decisions / 2 / deals) * 1e6,
        start_s * 1000,
        times[-1] - times[0],
        decisions,
        kept,
    )
