"""Works out from a bot's CPU time how long it thought, for turns that the referee could not time."""

import math
import os
from contextlib import suppress

import psutil

from referee.runtime.processes.monitor import ProcessTree

CPU_TICK_MS = 10
"""The step in which systems count CPU time."""
# A reading takes longer than a quick bot's move, so it serves all the turns that begin soon after it.
_READING_LIFE_MS = 50
_THREAD_READING_LIFE_MS = 1000


class CpuMeter:
    """Reads the CPU time of one bot before its turns. The times that it is given are real times."""

    def __init__(self, tree: ProcessTree) -> None:
        self._tree = tree
        self._read_at_ms = self._threads_read_at_ms = -math.inf
        self._total_ms = self._total_with_threads_ms = 0.0
        self._threads_ms: dict[int, float] = {}

    def read(self, now_ms: float) -> None:
        if now_ms <= self._read_at_ms + _READING_LIFE_MS:
            return
        self._read_at_ms, self._total_ms = now_ms, self._tree.cpu_ms()
        if now_ms > self._threads_read_at_ms + _THREAD_READING_LIFE_MS:
            self._threads_read_at_ms, self._total_with_threads_ms = now_ms, self._total_ms
            self._threads_ms = self._read_threads()

    def busy_ms(self, since_ms: float) -> float:
        """How long the bot has been computing since then. Threads that work side by side count once."""
        total_ms = self._tree.cpu_ms()
        used_ms = total_ms - self._total_ms - (since_ms - self._read_at_ms) - CPU_TICK_MS
        recent_ms = total_ms - self._total_with_threads_ms
        if used_ms <= 0 or recent_ms <= 0:
            return 0.0
        threads = self._read_threads().items()
        busiest_ms = max((ms - self._threads_ms.get(thread, 0) for thread, ms in threads), default=0)
        cores = self._tree.limits.cores or os.cpu_count() or 1
        return used_ms * min(max(busiest_ms / recent_ms, 1 / cores), 1)

    def _read_threads(self) -> dict[int, float]:
        times = {}
        for member in self._tree.members.values():
            with suppress(psutil.Error):
                for thread in member.threads():
                    times[thread.id] = 1000 * (thread.user_time + thread.system_time)
        return times
