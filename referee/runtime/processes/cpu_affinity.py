"""Keeps a referee and its quick bots on one core, where Linux allows it.

Only one of them has work at a time. Waking a process on another, idle core takes longer than a quick bot's
whole move, so together they play about twice as fast. A bot that thinks gets every core back at once.
"""

import os
import socket
from collections.abc import Iterable
from contextlib import suppress

import psutil

from referee.runtime.sandbox.portable import CpuAffinity

_CLAIM = "\0epervier-arena-core"  # an abstract socket's name, which no two referees can hold at once


class LinuxCpuAffinity(CpuAffinity):
    def __init__(self) -> None:
        self._cores = os.sched_getaffinity(0)
        self._policy = os.sched_getscheduler(0)
        self._claim: socket.socket | None = None

    @property
    def is_pinned(self) -> bool:
        return self._claim is not None

    def pin(self, pids: Iterable[int]) -> None:
        if self._policy != os.SCHED_OTHER:  # somebody has chosen, and we could not change it back
            return
        here = psutil.Process().cpu_num()
        for core in sorted(self._cores, key=lambda core: core != here):
            claim = socket.socket(socket.AF_UNIX)
            try:
                claim.bind(f"{_CLAIM}-{core}")
            except OSError:
                claim.close()
                continue
            self._claim = claim
            # As a batch, a thread that is woken lets the one that woke it finish first.
            _place(pids, {core}, os.SCHED_BATCH)
            break

    def unpin(self, pids: Iterable[int]) -> None:
        if self._claim is not None:
            _place(pids, self._cores, self._policy)
            self._claim.close()
            self._claim = None


def _place(pids: Iterable[int], cores: set[int], policy: int) -> None:
    for pid in (os.getpid(), *pids):
        with suppress(OSError):
            for thread in map(int, os.listdir(f"/proc/{pid}/task")):  # noqa: PTH208
                with suppress(OSError):
                    os.sched_setaffinity(thread, cores)
                    os.sched_setscheduler(thread, policy, os.sched_param(0))
