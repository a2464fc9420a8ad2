"""Publishes an arena's results in a process of its own, so that no match ever waits for a page."""

import asyncio
import os
import sys
import time
from pathlib import Path

from referee.arena.ladder.publishing import publish_news, tidy_match_log
from referee.arena.retries import MACHINE_FAILURES
from referee.runtime.sandbox.portable import OWN_PROCESS_GROUP
from referee.store.opening import open_store
from referee.tournament.results import Results
from referee.workers.pool import claim_standard_output

_SHORTEST_GAP_S = 0.5
_MOST_REPLY_BYTES = 1 << 30


class ReportWorker:
    """A handle on the process that writes the reports.

    It sends the process a folder's path on one line, and reads that folder's results back on one line.
    An empty line says that the arena is stopping.
    """

    def __init__(self) -> None:
        self._process: asyncio.subprocess.Process | None = None
        self._lock = asyncio.Lock()
        self._next_time = 0.0

    async def publish(self, folder: Path, *, at_once: bool = False) -> Results | None:
        """Write the folder's reports and return its results, or None if that failed.

        Unless `at_once` is set, this first waits for twice as long as the last call took.
        """
        await asyncio.sleep(0 if at_once else self._next_time - time.monotonic())
        async with self._lock:
            began = time.monotonic()
            process, self._process = self._process or await _start_process(), None
            assert process.stdin is not None
            assert process.stdout is not None
            process.stdin.write(bytes(folder).hex().encode() + b"\n")
            try:
                reply = await process.stdout.readline()
            except asyncio.CancelledError:
                # Otherwise the next call would read this call's reply.
                await _stop_process(process)
                raise
            self._next_time = time.monotonic() + max(2 * (time.monotonic() - began), _SHORTEST_GAP_S)
            if not reply:
                await _stop_process(process)
                return None
            self._process = process
            return Results.model_validate_json(reply)

    async def stop(self) -> None:
        """Leave each ladder's `matches.jsonl` with exactly the matches that count, and end the process."""
        process, self._process = self._process, None
        if process is not None:
            assert process.stdin is not None
            process.stdin.write(b"\n")
            await _stop_process(process)


async def _start_process() -> asyncio.subprocess.Process:
    return await asyncio.create_subprocess_exec(
        *(sys.executable, "-P", "-m", __name__),
        stdin=asyncio.subprocess.PIPE,
        stdout=asyncio.subprocess.PIPE,
        limit=_MOST_REPLY_BYTES,
        **OWN_PROCESS_GROUP,
    )


async def _stop_process(process: asyncio.subprocess.Process) -> None:
    assert process.stdin is not None
    process.stdin.close()
    await process.communicate()


def _serve() -> None:
    replies, folders = claim_standard_output(), set[Path]()
    for line in sys.stdin:
        if not line.strip():
            for folder in filter(Path.exists, folders):
                with open_store(folder) as store:
                    tidy_match_log(store)
            return
        folders.add(folder := Path(os.fsdecode(bytes.fromhex(line))))
        with open_store(folder) as store:
            results = publish_news(store)
        replies.write(results.model_dump_json().encode() + b"\n")
        replies.flush()


if __name__ == "__main__":
    try:
        _serve()
    except MACHINE_FAILURES as error:
        sys.exit(f"The pages could not be written: {error}")
