"""Notices, on Linux, a bot whose threads would compute side by side if it had more than one core."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from referee.runtime.processes.core_limit import threads_of

_LOOKS_IN_A_ROW = 3
_LEAST_WORK_MS = 20
# These compile a bot's code or collect its garbage, and its author did not start them.
_RUNTIMES_OWN = (b"C1 Compiler", b"C2 Compiler", b"V8Worker", b"node-V8Worker", b".NET Tiered")


class HeldThreads:
    """Looks now and then at a bot that has one core, while it is not paused."""

    def __init__(self) -> None:
        self.were_seen = False
        self._looks = 0
        self._first_work_ms: dict[int, float] = {}
        """Each thread's CPU time when it was first seen in this row of looks."""

    def look(self, pids: Iterable[int]) -> None:
        if self.were_seen:
            return
        work_ms = {thread: ms for thread in threads_of(pids) if (ms := _work_if_ready_ms(thread)) is not None}
        if len(work_ms) < 2:
            self._looks, self._first_work_ms = 0, {}
            return
        self._looks += 1
        self._first_work_ms = work_ms | self._first_work_ms
        # On a busy machine, a thread that only passes messages on is often found waiting for the core too.
        working = sum(ms - self._first_work_ms[thread] >= _LEAST_WORK_MS for thread, ms in work_ms.items())
        self.were_seen = self._looks >= _LOOKS_IN_A_ROW and working > 1


def _work_if_ready_ms(thread: int) -> float | None:
    """The CPU time of a thread that wants a core now."""
    with suppress(OSError, IndexError):
        status = Path(f"/proc/{thread}/task/{thread}/stat").read_bytes()
        name, _, rest = status.partition(b"(")[2].rpartition(b")")
        fields = rest.split()
        if fields[0] == b"R" and not name.startswith(_RUNTIMES_OWN):
            return 1000 * int(fields[11]) / os.sysconf("SC_CLK_TCK")
    return None
