"""Plays the matches that a schedule still lacks, on a pool of workers, and stores each as it comes."""

import asyncio
import math
from collections import Counter
from collections.abc import Awaitable, Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from referee.inputs.errors import MachineError
from referee.match.record import Record
from referee.match.scheduled import BotId, ScheduledMatch
from referee.runtime.live_updates import LiveUpdate
from referee.runtime.program import Program
from referee.store.store import Store
from referee.store.stored_match import StoredMatch, pack
from referee.store.tournament_state import TournamentState
from referee.tournament.formats import Stage, all_stages, format_of
from referee.tournament.schedule import Scheduler, Table
from referee.workers.pool import Block, Pool, WorkerLostError

if TYPE_CHECKING:
    from referee.tournament.model_matches import ModelMatches

_ATTEMPTS = 3
_CAPACITY_CHECK_S = 0.5


class StageRunner:
    """Fills a store with matches. A stage is a part of the schedule that can all be played at once."""

    def __init__(
        self,
        store: Store,
        pool: Pool,
        programs: Mapping[BotId, Program],
        secrets: Iterable[Path],
        repair: Callable[[], Awaitable[None]],
        retry_faults: bool = False,
        on_progress: Callable[[int], None] = lambda played: None,
        on_held_bots: Callable[[Iterable[BotId]], None] = lambda bots: None,
        models: "ModelMatches | None" = None,
    ) -> None:
        """`secrets` are paths to hide from the bots. `repair` builds again any bot that the cache has lost.

        `on_progress` is told how many matches have a result. `on_held_bots` is given the `held_bots` of
        any match that has some. `models` plays the matches of any language models.
        """
        self.store = store
        self.models = models
        self._pool = pool
        self._programs = programs
        self._secrets = tuple(secrets)
        self._repair = repair
        self._retry_faults = retry_faults
        self._on_progress = on_progress
        self._on_held_bots = on_held_bots
        self._played = 0

    async def check_models(self) -> None:
        """Raises `InputError` if a model's key, name or address is wrong. Call this before any match."""
        if self.models:
            await self.models.caller.check()

    def begin(self, state: TournamentState) -> None:
        """Save the state and clear the schedule, which every run rebuilds.

        Matches that were played before are found again by their keys.
        """
        with self.store.transaction():
            self.store.cut_schedule(0)
            state.save(self.store)

    async def run(self, state: TournamentState) -> None:
        """Play every stage of the tournament. Call `begin` first."""
        store, tournament_format = self.store, format_of(state)
        for stage in all_stages(state, tournament_format, store):
            replace(state, placings=tournament_format.placings).save(store)
            await self.play_stage(tournament_format.scheduler, stage)
        replace(state, placings=tournament_format.placings, complete=True).save(store)

    async def play_stage(self, scheduler: Scheduler, stage: Stage) -> None:
        store, before = self.store, self.store.scheduled()
        with store.transaction():
            store.extend_schedule(scheduled.key for table in stage for scheduled in scheduler.matches(table))
        already_played = store.played(before, faultless=self._retry_faults)
        self._played += already_played
        self._on_progress(self._played)
        if not (missing := store.scheduled() - before - already_played):
            return
        most_deals = min(self._pool.block_deals, math.ceil(missing / self._pool.capacity))

        async def play_on_workers(tables: Iterable[Table]) -> None:
            await self._play_all(
                block
                for table in tables
                for block in scheduler.blocks(table, self._needs_playing, most_deals)
            )

        if self.models is None:
            await play_on_workers(stage)
            return
        # Models play first. If they have to stop, the other tables play as many deals, so that all are whole.
        paid = [table for table in stage if self.models.seats_a_model(table.bots)]
        free = (table for table in stage if not self.models.seats_a_model(table.bots))
        try:
            await self.models.play_deals(self._due_deals(scheduler, paid), self._keep_records)
        except MachineError:
            stop = next(self._due_deals(scheduler, paid))[0].deal
            await play_on_workers(_part_of(table, 0, stop) for table in free)
            raise
        await play_on_workers(free)

    async def play_block(
        self, matches: tuple[ScheduledMatch, ...], show: Callable[[LiveUpdate], None] | None = None
    ) -> None:
        """If a worker is lost during a match, that match is not scored, and is played again."""
        if self.models and self.models.seats_a_model(matches[0].bots):
            for scheduled in matches:
                self._keep_records([await self.models.play(scheduled, show)])
            return
        left = {scheduled.key: scheduled for scheduled in matches}
        programs = tuple(self._programs[bot] for bot in matches[0].bots)
        attempts: Counter[str] = Counter()

        def receive(report: StoredMatch | LiveUpdate) -> None:
            if isinstance(report, LiveUpdate):
                assert show is not None
                show(report)
            elif scheduled := left.pop(report.key, None):
                self.store.add(report, scheduled.config)
                self._count(report.held_bots)

        while left:
            try:
                block = Block(
                    programs,
                    tuple(left.values()),
                    self._secrets,
                    is_live=show is not None,
                    is_retry=bool(attempts),
                )
                await self._pool.play(block, receive)
            except WorkerLostError as loss:
                if interrupted := next(iter(left.values()), None):
                    attempts[interrupted.id] += 1
                    if attempts[interrupted.id] >= _ATTEMPTS:
                        raise MachineError(
                            f"match {interrupted.id} could not be played in {_ATTEMPTS} attempts: {loss}. "
                            "It is not scored, and what was played is kept"
                        ) from None
                await self._repair()

    async def _play_all(self, blocks: Iterator[tuple[ScheduledMatch, ...]]) -> None:
        running: set[asyncio.Task[None]] = set()
        try:
            while True:
                while len(running) < self._pool.capacity and (matches := next(blocks, None)):
                    running.add(asyncio.create_task(self.play_block(matches)))
                if not running:
                    return
                done, _ = await asyncio.wait(
                    running, timeout=_CAPACITY_CHECK_S, return_when=asyncio.FIRST_COMPLETED
                )
                for task in done:
                    task.result()
                running -= done
        finally:
            for task in running:
                task.cancel()
            await asyncio.gather(*running, return_exceptions=True)

    def _due_deals(self, scheduler: Scheduler, tables: list[Table]) -> Iterator[list[ScheduledMatch]]:
        """What each deal lacks, at all of these tables."""
        for deal in sorted(set().union(*{table.deals for table in tables})):
            matches = (own for table in tables for own in scheduler.matches(_part_of(table, deal, deal + 1)))
            if due := [scheduled for scheduled in matches if self._needs_playing(scheduled.key)]:
                yield due

    def _keep_records(self, records: list[Record]) -> None:
        assert self.models is not None
        with self.store.transaction():
            for record in records:
                self.store.add(pack(record), record.scheduled.config)
                self.models.journal.forget(record.scheduled.key)
        for record in records:
            self._count(record.held_bots)

    def _count(self, held_bots: tuple[BotId, ...]) -> None:
        self._played += 1
        self._on_progress(self._played)
        if held_bots:
            self._on_held_bots(held_bots)

    def _needs_playing(self, key: bytes) -> bool:
        faults = self.store.faults(key)
        return faults is None or (faults > 0 and self._retry_faults)


def _part_of(table: Table, first_deal: int, stop: int) -> Table:
    return Table(table.bots, range(max(table.deals.start, first_deal), min(table.deals.stop, stop)))
