"""Pools, which play blocks of matches for a run. The default pool uses worker processes on this machine."""

import asyncio
import os
import pickle
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO, Self

from referee.match.config import MatchConfig
from referee.match.scheduled import ScheduledMatch
from referee.runtime.live_updates import LiveUpdate
from referee.runtime.program import Program
from referee.runtime.sandbox.portable import OWN_PROCESS_GROUP
from referee.store.stored_match import StoredMatch

BLOCK_DEALS = 500
"""The most deals that one set of bot processes plays."""

_STOP_S = 10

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
        self._idle: list[asyncio.subprocess.Process] = []
        self._started: list[asyncio.Task[asyncio.subprocess.Process]] = []

    @property
    def capacity(self) -> int:
        return self._jobs

    async def play(self, block: Block, deliver: Deliver) -> None:
        if self._idle:
            worker = self._idle.pop()
        else:
            self._started.append(start := asyncio.create_task(_start()))
            worker = await asyncio.shield(start)
        assert worker.stdin is not None
        assert worker.stdout is not None
        try:
            worker.stdin.write(frame(block))
            while isinstance(report := await _read(worker.stdout), StoredMatch | LiveUpdate):
                deliver(report)
        except BaseException:
            await _stop(worker)
            raise
        if report is not None:
            await _stop(worker)
            raise WorkerLostError(report or f"a worker ended with status {worker.returncode}")
        self._idle.append(worker)

    async def close(self) -> None:
        """Stop every worker, including any whose start or stop was interrupted."""
        workers = await asyncio.gather(*self._started, return_exceptions=True)
        await asyncio.gather(*(_stop(worker) for worker in workers if not isinstance(worker, BaseException)))


def default_jobs() -> int:
    """The number of usable cores."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    with suppress(OSError, ValueError):  # a container's share of the machine
        quota, period = map(int, Path("/sys/fs/cgroup/cpu.max").read_text().split())
        cores = min(cores, max(1, quota // period))
    return cores


def tables_that_fit(config: MatchConfig) -> int:
    """How many matches can be played at a time, so that no thinking bot has to share a core."""
    return max(default_jobs() // config.cores_of_a_table, 1)


def frame(message: Block | StoredMatch | LiveUpdate | str | None) -> bytes:
    """Encode a message to or from a worker, with its length in front.

    A worker is sent blocks. It sends back each match and then None, or an error text if it cannot go on.
    """
    data = pickle.dumps(message)
    return len(data).to_bytes(4) + data


def claim_standard_output() -> BinaryIO:
    """For a process that reports on its standard output: what a game prints then goes to standard error."""
    reports = os.fdopen(os.dup(1), "wb", buffering=1 << 16)
    os.dup2(2, 1)
    return reports


async def _start() -> asyncio.subprocess.Process:
    return await asyncio.create_subprocess_exec(
        *(sys.executable, "-P", "-m", "referee.workers.worker"),
        stdin=asyncio.subprocess.PIPE,
        stdout=asyncio.subprocess.PIPE,
        **OWN_PROCESS_GROUP,
    )


async def _read(reports: asyncio.StreamReader) -> Any:
    try:
        return pickle.loads(await reports.readexactly(int.from_bytes(await reports.readexactly(4))))
    except asyncio.IncompleteReadError:
        return ""


async def _stop(worker: asyncio.subprocess.Process) -> None:
    assert worker.stdin is not None
    worker.stdin.close()
    try:
        await asyncio.wait_for(worker.communicate(), _STOP_S)
    except TimeoutError:
        worker.kill()
        await worker.wait()
