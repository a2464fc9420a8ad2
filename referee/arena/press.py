"""Keeps an arena's outputs up to date, in a process of its own, so that no match ever waits for a page."""

import asyncio
import logging
import os
import sys
import time
from pathlib import Path

log = logging.getLogger(__name__)

_SHORTEST_GAP_S = 0.5


class Press:
    def __init__(self) -> None:
        self._process: asyncio.subprocess.Process | None = None
        self._lock = asyncio.Lock()
        self._next_time = 0.0

    async def print(self, folder: Path, *, at_once: bool = False) -> None:
        """Unless `at_once`, it rests between editions for twice as long as the last one took."""
        await asyncio.sleep(0 if at_once else self._next_time - time.monotonic())
        async with self._lock:
            began = time.monotonic()
            process = self._process = self._process or await asyncio.create_subprocess_exec(
                *(sys.executable, "-P", "-m", __name__),
                stdin=asyncio.subprocess.PIPE,
                stdout=asyncio.subprocess.PIPE,
                start_new_session=True,
            )
            assert process.stdin is not None
            assert process.stdout is not None
            process.stdin.write(bytes(folder).hex().encode() + b"\n")
            if not await process.stdout.readline():
                log.error("the pages could not be written; the last ones stay up")
                self._process = None
            self._next_time = time.monotonic() + max(2 * (time.monotonic() - began), _SHORTEST_GAP_S)

    async def stop(self) -> None:
        if self._process is not None and self._process.stdin is not None:
            self._process.stdin.close()
            await self._process.communicate()


if __name__ == "__main__":
    from referee.report.outputs import write_outputs
    from referee.tournament.store import open_store

    for line in sys.stdin:
        with open_store(Path(os.fsdecode(bytes.fromhex(line)))) as store:
            write_outputs(store)
        print(flush=True)
