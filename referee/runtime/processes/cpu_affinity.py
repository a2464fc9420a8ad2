"""Keeps a referee and its quick bots on one core, where Linux allows it.

Only one of them has work at a time. Waking a process on another, idle core takes longer than a quick bot's
whole move, so together they play about twice as fast. A bot that thinks gets all its cores back at once.
"""

import os
import socket
from collections.abc import Collection
from contextlib import suppress

import psutil

from referee.runtime.processes.core_limit import threads_of
from referee.runtime.sandbox.portable import CoresByProcess, CpuAffinity

_CLAIM = "\0epervier-arena-core"  # an abstract socket's name, which no two referees can hold at once


class LinuxCpuAffinity(CpuAffinity):
    """Pins processes to their table's core or, if they may use any, to one that no other referee has."""

    def __init__(self) -> None:
        self.cores = tuple(sorted(os.sched_getaffinity(0)))
        self._policy = os.sched_getscheduler(0)
        self._claim: socket.socket | None = None

    def pin(self, bots: CoresByProcess) -> None:
        # The user has chosen another scheduling policy, which we could not restore afterwards.
        if self._policy != os.SCHED_OTHER:
            return
        if (core := self._core_for(set(bots.values()) - {()})) is None:
            return
        self.is_pinned = True
        for pid in os.getpid(), *bots:
            # Under SCHED_BATCH, a thread that is woken lets the one that woke it finish first.
            _set_affinity(pid, [core], os.SCHED_BATCH)

    def unpin(self, bots: CoresByProcess) -> None:
        if not self.is_pinned:
            return
        self.is_pinned = False
        for pid in os.getpid(), *bots:
            _set_affinity(pid, bots.get(pid) or self.cores, self._policy)
        if self._claim is not None:
            self._claim.close()
            self._claim = None

    def _core_for(self, core_limits: set[tuple[int, ...]]) -> int | None:
        if not core_limits:
            return self._claim_a_core()
        if len(core_limits) == 1:
            return core_limits.pop()[0]
        return None  # bots that think at the same time must stay apart

    def _claim_a_core(self) -> int | None:
        current_core = psutil.Process().cpu_num()
        for core in sorted(self.cores, key=lambda core: core != current_core):
            claim = socket.socket(socket.AF_UNIX)
            try:
                claim.bind(f"{_CLAIM}-{core}")
            except OSError:
                claim.close()
                continue
            self._claim = claim
            return core
        return None


def _set_affinity(pid: int, cores: Collection[int], policy: int) -> None:
    for thread in threads_of([pid]):
        with suppress(OSError):
            os.sched_setaffinity(thread, cores)
            os.sched_setscheduler(thread, policy, os.sched_param(0))
