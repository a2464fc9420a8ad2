"""Plays blocks on a Dask cluster. Its workers share no folder with the run: bots' files are sent to them."""

import asyncio
from collections.abc import Mapping
from typing import Any

from referee.build.sources import Source
from referee.inputs.errors import InputError, MachineError
from referee.runtime.program import Program
from referee.workers.cluster_task import ClusterTask, TaskOutcome, play_task
from referee.workers.pool import Block, Deliver, Pool, WorkerLostError
from referee.workers.shipping import files_hash, pack_files

_CONNECT_S = 10
_POLL_S = 1.0


class ClusterPool(Pool):
    """A pool that plays blocks on the workers of a Dask cluster."""

    block_deals = 50
    """A block's results come back together, so this bounds what a lost worker wastes."""

    def __init__(self, address: str, sources: Mapping[str, Source], build_s: int) -> None:
        self._address = address
        self._sources = sources
        self._build_s = build_s
        self._threads: dict[str, int] = {}
        """The number of threads of each worker, by its address."""
        self._packed_files: dict[str, Any] = {}
        self._client: Any = None

    @property
    def capacity(self) -> int:
        return 2 * max(sum(self._threads.values()), 1)  # so that each thread's next block is already there

    async def open(self) -> None:
        try:
            import distributed
        except ImportError:
            raise InputError("--cluster: needs the extra: pip install '.[cluster]'") from None
        client: Any = distributed.Client
        try:
            self._client = await client(
                self._address, asynchronous=True, timeout=_CONNECT_S, set_as_default=False
            )
        except ValueError as error:
            raise InputError(f"--cluster: {error}") from None
        except OSError as error:
            raise MachineError(f"cannot reach a Dask scheduler at {self._address}: {error}") from None
        await self._count_threads()
        self._watcher = asyncio.create_task(self._poll_thread_count())

    async def play(self, block: Block, deliver: Deliver) -> None:
        """If a worker cannot play the block, such as for lack of an interpreter, each other one is tried."""
        sources = {program.identity: self._sources[program.identity.name] for program in block.programs}
        files = {
            program.identity.hash: self._files(program, sources[program.identity])
            for program in block.programs
            if program.built
        }
        failed_workers: set[str] = set()
        while True:
            permitted = self._threads.keys() - failed_workers if failed_workers else set()
            try:
                outcome = await self._run(ClusterTask(block, sources, self._build_s), files, permitted)
            except Exception as error:
                raise WorkerLostError(f"on the cluster: {error}") from None
            if outcome is None:
                continue
            for report in outcome.played:
                deliver(report)
            if not outcome.failure:
                return
            failed_workers.add(outcome.worker)
            await self._count_threads()
            if outcome.played or self._threads.keys() <= failed_workers:
                raise WorkerLostError(f"on the worker {outcome.worker}: {outcome.failure}")

    async def close(self) -> None:
        if self._client is not None:
            self._watcher.cancel()
            await self._client.close()

    async def _run(
        self, task: ClusterTask, files: Mapping[str, Any], permitted: set[str]
    ) -> TaskOutcome | None:
        """Run it on one of those workers or, if none is named, on any.

        Returns None if they have all left, since Dask would wait for them for ever.
        """
        future = self._client.submit(play_task, task, files, pure=False, workers=permitted or None)
        while permitted and not future.done():
            await asyncio.sleep(_POLL_S / 10)
            if permitted.isdisjoint(self._threads) and not future.done():
                await self._client.cancel([future])
                return None
        outcome: TaskOutcome = await future
        return outcome

    def _files(self, program: Program, source: Source) -> Any:
        """The bot's files as a Dask task, so that Dask sends them once to each worker that needs them."""
        content = files_hash(program.identity)
        if content not in self._packed_files:
            packed = pack_files(program, source)
            self._packed_files[content] = self._client.submit(bytes, packed, key=f"files-{content}")
        return self._packed_files[content]

    async def _count_threads(self) -> None:
        self._threads = await self._client.nthreads()

    async def _poll_thread_count(self) -> None:
        while self._client.status == "running":
            await asyncio.sleep(_POLL_S)
            await self._count_threads()
