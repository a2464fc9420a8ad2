"""Plays the matches of one league, for the main branch and for a proposal alike."""

import time
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import replace

from referee.runtime.event_loop import run_to_completion
from referee.store.store import Store
from referee.store.tournament_state import TournamentState
from referee.tournament.analysis_sample import analyse_sample
from referee.tournament.luck import measure_luck
from referee.tournament.opening import Run, Workers
from referee.tournament.schedule import Table, scheduler_of
from referee.workers.helper_pool import HelperPool

SANDBOX = "required"
_LEAST_S = 1.0
_BLOCK_DEALS = 5
"""A deal is kept only once all its seatings are played, so short blocks lose little at the time limit."""


def play_schedule(run: Run, state: TournamentState, store: Store) -> None:
    """Play what the schedule lacks, until the time is used up."""

    async def play() -> None:
        async with _start(run) as workers:
            await workers.play(state, store, run.options)

    run_to_completion(play())
    measure_luck(store, run.options.jobs, run.options.notify)
    with HelperPool(run.options.jobs) as helpers:
        analyse_sample(store, run.options.notify, helpers)


def play_tables(run: Run, state: TournamentState, tables: Sequence[Table], store: Store) -> None:
    """Play tables that are not in the schedule, until the time is used up."""

    async def play() -> None:
        async with _start(run) as workers:
            stage = workers.runner(store, run.options).play_stage(scheduler_of(state), tables)
            await run.options.finish_in_time(stage)

    run_to_completion(play())


@asynccontextmanager
async def _start(run: Run) -> AsyncIterator[Workers]:
    async with run.start() as workers:
        workers.pool.block_deals = _BLOCK_DEALS
        yield workers


def time_share(run: Run, parts: int) -> Run:
    """The run with the time for the first of that many parts, which share the time that is left.

    Each part has a moment at least, so that it writes its schedule and counts what is already played.
    """
    if (seconds := run.options.seconds_left) is None:
        return run
    minutes = max(seconds / parts, _LEAST_S) / 60
    return replace(run, options=replace(run.options, max_minutes=minutes, started_at=time.monotonic()))
