"""Pools, which play blocks of matches for a run. The default pool uses worker processes on this machine."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from referee.match.config import MatchConfig
from referee.match.scheduled import ScheduledMatch
from referee.runtime.live_updates import LiveUpdate
from referee.runtime.program import Program
from referee.store.stored_match import StoredMatch
from referee.workers.helper_process import (
    Helper,
    HelperLostError,
    default_jobs,
)

BLOCK_DEALS = 500
"""The most deals that one set of bot processes plays."""

Deliver = Callable[[StoredMatch | LiveUpdate], None]


@dataclass(frozen=True)
class Block:
    """The unit of work for a worker: matches of one seating on many deals, played by fresh bot processes."""

    programs: tuple[Program, ...]
    matches: tuple[ScheduledMatch, ...]
    secrets: tuple[Path, ...] = ()
    is_live: bool = False
    parameters: Mapping[bytes, Sequence[Mapping[str, float]]] | None = None
    """Each seat's parameters, under the key of each match. Without these, each program has its own."""
    is_retry: bool = False
    """Whether a worker was lost on these matches. Each is then reported at once, to show which one failed."""


class WorkerLostError(Exception):
    """The error raised when a block is cut short through no fault of a bot."""


class Pool(ABC):
    """The base class of the pools: a set of workers that play blocks."""

    block_deals = BLOCK_DEALS

    @property
    @abstractmethod
    def capacity(self) -> int:
        """How many blocks the pool should be given at a time."""

    @abstractmethod
    async def play(self, block: Block, deliver: Deliver) -> None:
        """Play the block, giving each report to `deliver`. Raises `WorkerLostError` if it is cut short."""

    async def open(self) -> None:  # noqa: B027
        pass

    @abstractmethod
    async def close(self) -> None: ...

    async def __aenter__(self) -> Self:
        await self.open()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()


class LocalPool(Pool):
    """A pool of worker processes on this machine, which are started as they are needed."""

    def __init__(self, jobs: int | None) -> None:
        self._jobs = jobs or default_jobs()
        self._idle: list[Helper] = []
        self._started: set[Helper] = set()

    @property
    def capacity(self) -> int:
        return self._jobs

    async def play(self, block: Block, deliver: Deliver) -> None:
        worker = self._idle.pop() if self._idle else Helper("referee.workers.worker")
        self._started.add(worker)
        try:
            await _play_on(worker, block, deliver)
        except BaseException:
            await self._stop(worker)
            raise
        self._idle.append(worker)

    async def close(self) -> None:
        """Stop every worker, including any whose stop was interrupted."""
        await asyncio.gather(*map(self._stop, list(self._started)))

    async def _stop(self, worker: Helper) -> None:
        await asyncio.to_thread(worker.stop)
        self._started.discard(worker)


async def _play_on(worker: Helper, block: Block, deliver: Deliver) -> None:
    """A worker sends back lists of reports and then None, or an error text if it cannot go on."""
    await asyncio.wrap_future(worker.send(block))
    try:
        while isinstance(reply := await asyncio.wrap_future(worker.receive()), list):
            for report in reply:
                deliver(report)
    except HelperLostError:
        raise WorkerLostError(f"a worker ended with status {worker.process.returncode}") from None
    if reply is not None:
        raise WorkerLostError(reply)


def tables_that_fit(config: MatchConfig) -> int:
    """How many matches can be played at a time, so that no thinking bot has to share a core."""
    return max(default_jobs() // config.cores_of_a_table, 1)
