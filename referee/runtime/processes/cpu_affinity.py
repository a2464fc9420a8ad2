"""Keeps a referee and its quick bots on one core, where Linux allows it.

Only one of them has work at a time. Waking a process on another, idle core takes longer than a quick bot's
whole move, so together they play about twice as fast. A bot that thinks gets every core back at once.
"""

import os
import socket
from collections.abc import Iterable
from contextlib import suppress

import psutil

from referee.runtime.processes.core_limit import threads_of
from referee.runtime.sandbox.portable import CpuAffinity

_CLAIM = "\0epervier-arena-core"  # an abstract socket's name, which no two referees can hold at once


class LinuxCpuAffinity(CpuAffinity):
    """Pins processes to a core that no other referee has claimed."""

    def __init__(self) -> None:
        self._cores = os.sched_getaffinity(0)
        self._policy = os.sched_getscheduler(0)
        self._claim: socket.socket | None = None

    @property
    def is_pinned(self) -> bool:
        return self._claim is not None

    def pin(self, pids: Iterable[int]) -> None:
        # The user has chosen another scheduling policy, which we could not restore afterwards.
        if self._policy != os.SCHED_OTHER:
            return
        current_core = psutil.Process().cpu_num()
        for core in sorted(self._cores, key=lambda core: core != current_core):
            claim = socket.socket(socket.AF_UNIX)
            try:
                claim.bind(f"{_CLAIM}-{core}")
            except OSError:
                claim.close()
                continue
            self._claim = claim
            # Under SCHED_BATCH, a thread that is woken lets the one that woke it finish first.
            _set_affinity(pids, {core}, os.SCHED_BATCH)
            break

    def unpin(self, pids: Iterable[int]) -> None:
        if self._claim is not None:
            _set_affinity(pids, self._cores, self._policy)
            self._claim.close()
            self._claim = None


def _set_affinity(pids: Iterable[int], cores: set[int], policy: int) -> None:
    for thread in threads_of((os.getpid(), *pids)):
        with suppress(OSError):
            os.sched_setaffinity(thread, cores)
            os.sched_setscheduler(thread, policy, os.sched_param(0))
