"""Plays what a schedule still lacks, on a pool of workers, and stores each match as it comes."""

import asyncio
import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from referee.inputs.errors import MachineError
from referee.match.fixture import Fixture
from referee.players.program import Program
from referee.tournament.broadcast import Glimpse
from referee.tournament.contest import Contest
from referee.tournament.formats import Stage
from referee.tournament.packing import Packed
from referee.tournament.pool import Block, Pool, WorkerLostError
from referee.tournament.schedule import Dealer
from referee.tournament.store import Store

_ATTEMPTS = 3
_CAPACITY_LOOK_S = 0.5


class Runner:
    def __init__(
        self, store: Store, pool: Pool, programs: Iterable[Program], secrets: Iterable[Path]
    ) -> None:
        self.programs = {program.identity: program for program in programs}
        self.retry_faults = False
        self.played = 0
        """How many matches of the schedule have a result that stands."""
        self.on_progress: Callable[[int], None] = lambda played: None
        self.store = store
        self._pool = pool
        self._secrets = tuple(path.resolve() for path in (store.folder, *secrets))

    def begin(self, contest: Contest) -> None:
        """The schedule is laid out anew each time. What was played is found again by its key."""
        with self.store.transaction():
            self.store.cut_schedule(0)
            contest.save(self.store)

    async def run(self, contest: Contest) -> None:
        """After `begin`."""
        store, layout = self.store, contest.format()
        for stage in layout.stages(store):
            replace(contest, placings=layout.placings).save(store)
            await self.play_stage(contest.dealer, stage)
        replace(contest, placings=layout.placings, complete=True).save(store)

    async def play_stage(self, dealer: Dealer, stage: Stage) -> None:
        store, before = self.store, self.store.scheduled()
        with store.transaction():
            store.extend_schedule(fixture.key for table in stage for fixture in dealer.fixtures(table))
        standing = store.played(before, faultless=self.retry_faults)
        self.played += standing
        self.on_progress(self.played)
        if not (missing := store.scheduled() - before - standing):
            return
        most_deals = min(self._pool.block_deals, math.ceil(missing / self._pool.capacity))
        await self._play_all(
            block for table in stage for block in dealer.blocks(table, self._is_due, most_deals)
        )

    async def play_block(
        self, fixtures: tuple[Fixture, ...], show: Callable[[Glimpse], None] | None = None
    ) -> None:
        """A match that a worker was lost in is void, and is played again."""
        left = {fixture.key: fixture for fixture in fixtures}
        programs = tuple(self.programs[bot] for bot in fixtures[0].bots)
        losses: Counter[str] = Counter()

        def keep(packed: Packed | Glimpse) -> None:
            if isinstance(packed, Glimpse):
                assert show is not None
                show(packed)
            elif fixture := left.pop(packed.key, None):
                self.store.add(packed, fixture.terms)
                self.played += 1
                self.on_progress(self.played)

        while left:
            try:
                await self._pool.play(Block(programs, tuple(left.values()), self._secrets, bool(show)), keep)
            except WorkerLostError as loss:
                if void := next(iter(left.values()), None):
                    losses[void.id] += 1
                    if losses[void.id] >= _ATTEMPTS:
                        raise MachineError(
                            f"match {void.id} could not be played in {_ATTEMPTS} attempts: {loss}. "
                            "It is not scored, and what was played is kept"
                        ) from None

    async def _play_all(self, blocks: Iterator[tuple[Fixture, ...]]) -> None:
        running: set[asyncio.Task[None]] = set()
        try:
            while True:
                while len(running) < self._pool.capacity and (fixtures := next(blocks, None)):
                    running.add(asyncio.create_task(self.play_block(fixtures)))
                if not running:
                    return
                done, _ = await asyncio.wait(
                    running, timeout=_CAPACITY_LOOK_S, return_when=asyncio.FIRST_COMPLETED
                )
                for task in done:
                    task.result()
                running -= done
        finally:
            for task in running:
                task.cancel()
            await asyncio.gather(*running, return_exceptions=True)

    def _is_due(self, key: bytes) -> bool:
        faults = self.store.faults(key)
        return faults is None or (faults > 0 and self.retry_faults)
