"""Keeps track of every process that a command starts, and holds each family to its limits."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field

import psutil

from referee.match.faults import Reason
from referee.match.limits import Limits
from referee.players.stopwatch import Stopwatch
from referee.players.warden import MARK

_LOOK_S = 0.1
_SANDBOX_PROCESSES = 2


@dataclass(eq=False)
class Family:
    mark: str
    limits: Limits
    on_excess: Callable[[Reason, str], None]
    members: dict[int, psutil.Process] = field(default_factory=dict)

    def cpu_ms(self) -> float:
        return 1000 * self._sum(lambda member: sum(member.cpu_times()[:4]))

    def check(self) -> None:
        limits = self.limits
        if len(self.members) > limits.processes + _SANDBOX_PROCESSES:
            self.on_excess(Reason.PROCESSES, f"ran more than {limits.processes} processes")
        # The quick measure counts shared pages once for each process, so the slow one has the last word.
        elif all(self._sum(size) > limits.memory_mb << 20 for size in (_resident_size, _fair_size)):
            self.on_excess(Reason.MEMORY, f"used more than {limits.memory_mb} MB of memory")

    def _sum(self, measure: Callable[[psutil.Process], float]) -> float:
        total = 0.0
        for member in self.members.values():
            with suppress(psutil.Error):
                total += measure(member)
        return total


class Census:
    """Looks only at processes that are new since the last look, which keeps it cheap on a busy machine."""

    def __init__(self) -> None:
        self._families: dict[str, Family] = {}
        self._family_of: dict[int, Family | None] = dict.fromkeys(psutil.pids())

    def add(self, family: Family, root: int) -> None:
        self._families[family.mark] = self._family_of[root] = family
        with suppress(psutil.Error):
            family.members[root] = psutil.Process(root)

    def remove(self, family: Family) -> None:
        self._families.pop(family.mark, None)

    def look(self) -> None:
        pids = set(psutil.pids())
        for pid in self._family_of.keys() - pids:
            if family := self._family_of.pop(pid):
                family.members.pop(pid, None)
        for pid in pids - self._family_of.keys():
            self._place(pid)

    def members(self) -> Iterator[int]:
        """It takes its look only once they are read."""
        self.look()
        for family in self._families.values():
            yield from family.members

    async def run(self, stopwatch: Stopwatch) -> None:
        while True:
            await asyncio.sleep(_LOOK_S)
            with stopwatch.paused():
                self.look()
                for family in list(self._families.values()):
                    family.check()

    def _place(self, pid: int) -> Family | None:
        if pid not in self._family_of:
            self._family_of[pid] = None
            with suppress(psutil.Error, OSError):
                process = psutil.Process(pid)
                # An orphan has lost its parent, but it still has the mark in its environment.
                if family := self._place(process.ppid()) or self._families.get(
                    process.environ().get(MARK, "")
                ):
                    self._family_of[pid], family.members[pid] = family, process
        return self._family_of[pid]


def _resident_size(process: psutil.Process) -> float:
    return process.memory_info().rss


def _fair_size(process: psutil.Process) -> float:
    try:
        memory = process.memory_full_info()
    except psutil.AccessDenied:
        return _resident_size(process)
    return float(getattr(memory, "pss", memory.rss))
