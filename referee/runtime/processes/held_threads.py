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

    def look(self, pids: Iterable[int]) -> None:
        if self.were_seen:
            return
        self._looks = self._looks + 1 if sum(map(_is_computing, threads_of(pids))) > 1 else 0
        self.were_seen = self._looks >= _LOOKS_IN_A_ROW


def _is_computing(thread: int) -> bool:
    """Whether it wants a core now, and has done more so far than pass messages on."""
    with suppress(OSError, IndexError):
        status = Path(f"/proc/{thread}/task/{thread}/stat").read_bytes()
        name, _, rest = status.partition(b"(")[2].rpartition(b")")
        fields = rest.split()
        state, user_ms = fields[0], 1000 * int(fields[11]) / os.sysconf("SC_CLK_TCK")
        return state == b"R" and user_ms >= _LEAST_WORK_MS and not name.startswith(_RUNTIMES_OWN)
    return False
