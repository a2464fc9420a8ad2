"""The one way to open a run: it puts together the bots, the store, the workers and the paths to hide.

A tournament, a comparison, a tuning run, a league and an arena all take these steps:

    run = await Run(tournament, entries, folder, options).build()
    with run.open_store() as store:
        async with run.start() as workers:
            await workers.play(state, store, run.options)
"""

from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Mapping
from contextlib import (
    AbstractAsyncContextManager,
    AbstractContextManager,
    AsyncExitStack,
    asynccontextmanager,
)
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from referee.match.scheduled import BotId
from referee.models.ledger import BudgetReachedError
from referee.runtime.bot_runtime import BotRuntime
from referee.runtime.builder import Builder, open_builder, secret_paths
from referee.runtime.program import Program
from referee.runtime.sandbox_check import check_sandbox
from referee.store.opening import open_store
from referee.store.store import Store
from referee.store.tournament_state import TournamentState
from referee.tournament.builds import build_entries
from referee.tournament.config import Tournament
from referee.tournament.entries import Entries
from referee.tournament.formats import planned_matches
from referee.tournament.held_threads_notice import HeldThreadsNotice
from referee.tournament.run import MODEL_JOBS, RunOptions
from referee.tournament.stage_runner import StageRunner
from referee.workers.cluster import ClusterPool
from referee.workers.pool import LocalPool, Pool, tables_that_fit

if TYPE_CHECKING:
    from referee.tournament.model_matches import ModelPool


@dataclass(frozen=True)
class Workers:
    """A run's pool, with the bots that it can seat and the paths that it hides from them."""

    pool: Pool
    programs: Mapping[BotId, Program]
    secrets: tuple[Path, ...]
    repair: Callable[[], Awaitable[None]]
    """Builds again any bot that the cache has lost."""
    on_held_bots: Callable[[Iterable[BotId]], None] = lambda bots: None
    """Is told of the bots whose threads were held to one core in a match."""
    models: "ModelPool | None" = None

    def runner(self, store: Store, options: RunOptions, most_matches: int | None = None) -> StageRunner:
        """A runner that fills the store. It reports its progress if it is given the number of matches."""

        def show_progress(played: int) -> None:
            if most_matches is not None:
                options.on_progress(played, max(most_matches, store.scheduled()))

        return StageRunner(
            store,
            self.pool,
            self.programs,
            self.secrets,
            self.repair,
            options.retry_faults,
            show_progress,
            self.on_held_bots,
            self.models.matches_for(store, self.programs) if self.models else None,
        )

    async def play(
        self,
        state: TournamentState,
        store: Store,
        options: RunOptions,
        on_begin: Callable[[], None] = lambda: None,
    ) -> None:
        """Play the tournament's matches that are not stored yet.

        `on_begin` is called once the state is stored, before any match.
        """
        runner = self.runner(store, options, planned_matches(state))
        await runner.check_models()
        runner.begin(state)
        on_begin()
        if state.seed.drawn:
            options.notify(f"The seed's SHA-256 is {state.seed.hash}")
        try:
            if not await options.finish_in_time(runner.run(state)):
                options.notify("The time given by --max-minutes is used up.")
        except BudgetReachedError as stop:
            options.notify(str(stop))


@dataclass(frozen=True)
class Run:
    """A tournament with its bots, and the results folder that it plays into."""

    tournament: Tournament
    entries: Entries
    folder: Path
    options: RunOptions
    other_secrets: tuple[Path, ...] = ()
    """What only this kind of run has to hide, such as an arena's private key."""

    async def build(self) -> "Run":
        """The run with its bots built. One that cannot be built, or cannot start, is left out."""
        check_sandbox(self.tournament.config.limits, self.entries.sources.values(), self.options.notify)
        async with self.open_builder() as builder:
            return replace(self, entries=await build_entries(builder, self.tournament, self.entries))

    def open_builder(self) -> AbstractAsyncContextManager[Builder]:
        tournament = self.tournament
        return open_builder(
            self.entries.sources.values(),
            tournament.config.limits,
            self._own_secrets,
            tournament.settings.limits.build_s,
            self.options.notify,
        )

    def open_store(self) -> AbstractContextManager[Store]:
        """The folder's store, which is made if need be, and locked against any other run."""
        return open_store(self.folder, create=True, claim=True)

    @asynccontextmanager
    async def start(self) -> AsyncIterator[Workers]:
        """Start the workers, and stop them on the way out."""
        secrets = secret_paths(self.entries.sources.values(), self._own_secrets)
        async with self._new_pool() as pool, AsyncExitStack() as stack:
            models = await self._new_model_pool(secrets, stack) if self.entries.models else None
            held_threads = HeldThreadsNotice(self.options.notify)
            yield Workers(pool, self.entries.programs, secrets, self.repair, held_threads.tell, models)

    async def repair(self) -> None:
        """Build again each bot whose built copy the cache has lost."""
        if lost := [program for program in self.entries.programs.values() if not program.is_intact()]:
            self.options.notify("Part of the cache was deleted or damaged, so some bots are built again.")
            async with self.open_builder() as builder:
                for program in lost:
                    await builder.rebuild(program, partial(self.entries.fresh_source, program.identity.name))

    @property
    def _own_secrets(self) -> tuple[Path, ...]:
        return (self.folder, self.tournament.base, *self.other_secrets)

    def _new_pool(self) -> Pool:
        tournament, options = self.tournament, self.options
        if options.cluster:
            return ClusterPool(options.cluster, self.entries.sources, tournament.settings.limits.build_s)
        tables = tables_that_fit(tournament.config)
        jobs = options.jobs or tables
        return LocalPool(
            min(jobs, tables) if self.entries.models else jobs
        )  # many jobs are meant for the models

    async def _new_model_pool(self, secrets: tuple[Path, ...], stack: AsyncExitStack) -> "ModelPool":
        from referee.runtime.model_runner import CoreQueue
        from referee.tournament.model_matches import ModelPool  # it loads the package openai

        config, models = self.tournament.config, self.entries.models
        return ModelPool(
            {bot: models[bot.name] for bot in self.entries.bots if bot.name in models},
            config,
            self.tournament.budget,
            self.options.jobs or MODEL_JOBS,
            await stack.enter_async_context(BotRuntime(secrets)),
            CoreQueue(tables_that_fit(config)),
            self.options.notify,
            stack,
        )
