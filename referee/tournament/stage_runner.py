"""Plays the matches that a schedule still lacks, on a pool of workers, and stores each as it comes."""

import asyncio
import math
from collections import Counter
from collections.abc import Awaitable, Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from referee.inputs.errors import MachineError
from referee.match.scheduled import BotId, ScheduledMatch
from referee.runtime.live_updates import LiveUpdate
from referee.runtime.program import Program
from referee.store.store import Store
from referee.store.stored_match import StoredMatch
from referee.store.tournament_state import TournamentState
from referee.tournament.formats import Stage, all_stages, format_of
from referee.tournament.schedule import Scheduler
from referee.workers.pool import Block, Pool, WorkerLostError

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
    ) -> None:
        """`secrets` are paths to hide from the bots. `repair` builds again any bot that the cache has lost.

        `on_progress` is told how many matches have a result. `on_held_bots` is given the `held_bots` of
        any match that has some.
        """
        self.store = store
        self._pool = pool
        self._programs = programs
        self._secrets = tuple(secrets)
        self._repair = repair
        self._retry_faults = retry_faults
        self._on_progress = on_progress
        self._on_held_bots = on_held_bots
        self._played = 0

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
        await self._play_all(
            block for table in stage for block in scheduler.blocks(table, self._needs_playing, most_deals)
        )

    async def play_block(
        self, matches: tuple[ScheduledMatch, ...], show: Callable[[LiveUpdate], None] | None = None
    ) -> None:
        """If a worker is lost during a match, that match is not scored, and is played again."""
        left = {scheduled.key: scheduled for scheduled in matches}
        programs = tuple(self._programs[bot] for bot in matches[0].bots)
        attempts: Counter[str] = Counter()

        def receive(report: StoredMatch | LiveUpdate) -> None:
            if isinstance(report, LiveUpdate):
                assert show is not None
                show(report)
            elif scheduled := left.pop(report.key, None):
                self.store.add(report, scheduled.config)
                self._played += 1
                self._on_progress(self._played)
                if report.held_bots:
                    self._on_held_bots(report.held_bots)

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

    def _needs_playing(self, key: bytes) -> bool:
        faults = self.store.faults(key)
        return faults is None or (faults > 0 and self._retry_faults)
