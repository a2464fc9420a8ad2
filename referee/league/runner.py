"""Builds the bots of one league and plays its matches, for the main branch and for a proposal alike."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from referee.runtime.event_loop import run_to_completion
from referee.store.store import Store
from referee.store.tournament_state import TournamentState
from referee.tournament.analysis_sample import analyse_sample
from referee.tournament.builds import build_entries, repair_builds
from referee.tournament.config import Tournament
from referee.tournament.entries import Entries, find_entries
from referee.tournament.luck import measure_luck
from referee.tournament.run import RunOptions, play_tournament
from referee.tournament.schedule import Table, scheduler_of
from referee.tournament.stage_runner import StageRunner
from referee.workers.pool import LocalPool, tables_that_fit

SANDBOX = "required"
_LEAST_S = 1.0
_BLOCK_DEALS = 5
"""A deal is kept only once all its seatings are played, so short blocks lose little at the time limit."""


@dataclass(frozen=True)
class Runner:
    """A league's tournament with its built bots."""

    tournament: Tournament
    entries: Entries

    @classmethod
    def build(cls, tournament: Tournament, entries: Entries, out: Path, options: RunOptions) -> "Runner":
        return cls(tournament, run_to_completion(build_entries(tournament, entries, out, options.notify)))

    def play(self, state: TournamentState, store: Store, options: RunOptions) -> None:
        """Play what the schedule lacks, until the time is used up."""

        async def play() -> None:
            async with self._pool(options) as pool:
                await play_tournament(
                    state,
                    store,
                    pool,
                    self.entries.programs,
                    self._secrets,
                    self._repair(store, options),
                    options,
                )

        run_to_completion(play())
        measure_luck(store, options.jobs, options.notify)
        analyse_sample(store, options.notify)

    def play_tables(
        self,
        state: TournamentState,
        tables: Sequence[Table],
        others: Entries,
        store: Store,
        options: RunOptions,
    ) -> None:
        """Play tables that are not in the schedule, and that may seat the `others` too."""

        async def play() -> None:
            programs = self.entries.programs | others.programs
            secrets = [*self._secrets, *others.origins]
            async with self._pool(options) as pool:
                runner = StageRunner(store, pool, programs, secrets, self._repair(store, options, others))
                with suppress(TimeoutError):
                    await asyncio.wait_for(
                        runner.play_stage(scheduler_of(state), tables), options.seconds_left
                    )

        run_to_completion(play())

    @property
    def _secrets(self) -> Iterable[Path]:
        return [Path(), self.tournament.base, *self.entries.origins]

    def _repair(
        self, store: Store, options: RunOptions, others: Entries | None = None
    ) -> Callable[[], Awaitable[None]]:
        async def repair() -> None:
            mend = partial(repair_builds, self.tournament, out=store.folder, notify=options.notify)
            await mend(self.entries, partial(find_entries, self.tournament))
            if others:
                await mend(others, lambda: others)

        return repair

    def _pool(self, options: RunOptions) -> LocalPool:
        pool = LocalPool(options.jobs or tables_that_fit(self.tournament.config))
        pool.block_deals = _BLOCK_DEALS
        return pool


def time_share(options: RunOptions, parts: int) -> RunOptions:
    """The options for the first of that many parts of a run, which share the time that is left.

    Each part has a moment at least, so that it writes its schedule and counts what is already played.
    """
    if (seconds := options.seconds_left) is None:
        return options
    return replace(options, max_minutes=max(seconds / parts, _LEAST_S) / 60, started_at=time.monotonic())
