"""Worker processes on this machine, as the coordinator sees them."""

import asyncio
import os
import pickle
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from referee.tournament.packing import Packed
from referee.tournament.schedule import Block

_STOP_S = 10


class WorkerLostError(Exception):
    """The block was cut short by no fault of a bot."""


def default_jobs() -> int:
    """One match for each core: only one of its processes has anything to do at a time."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    with suppress(OSError, ValueError):  # a container's share of the machine
        quota, period = map(int, Path("/sys/fs/cgroup/cpu.max").read_text().split())
        cores = min(cores, max(1, quota // period))
    return cores


def frame(message: Block | Packed | None) -> bytes:
    data = pickle.dumps(message)
    return len(data).to_bytes(4) + data


class LocalWorker:
    """Starts its process with the first block, and again after a loss."""

    def __init__(self) -> None:
        self._process: asyncio.subprocess.Process | None = None

    async def play(self, block: Block, deliver: Callable[[Packed], None]) -> None:
        process = self._process = self._process or await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-m", "referee.tournament.worker"),
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            start_new_session=True,
        )
        assert process.stdin is not None
        assert process.stdout is not None
        process.stdin.write(frame(block))
        try:
            while True:
                size = int.from_bytes(await process.stdout.readexactly(4))
                packed = pickle.loads(await process.stdout.readexactly(size))
                if packed is None:
                    return
                deliver(packed)
        except asyncio.IncompleteReadError:
            await self.stop()
            raise WorkerLostError(f"a worker ended with status {process.returncode}") from None

    async def stop(self) -> None:
        process, self._process = self._process, None
        if process is not None and process.stdin is not None:
            process.stdin.close()
            try:
                await asyncio.wait_for(process.communicate(), _STOP_S)
            except TimeoutError:
                process.kill()
                await process.wait()
