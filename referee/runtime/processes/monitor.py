"""Tracks every process that a command starts, and enforces the limits on each process tree."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field

import psutil

from referee.match.faults import FaultCode, Violation
from referee.match.limits import Limits
from referee.runtime.processes.orphan_reaper import PROCESS_TAG
from referee.runtime.stopwatch import Stopwatch

_SCAN_PERIOD_S = 0.1
_SANDBOX_PROCESSES = 2


@dataclass(eq=False)
class ProcessTree:
    """A command's process and all its descendants, which share one set of limits."""

    tag: str
    limits: Limits
    on_limit_exceeded: Callable[[Violation], None]
    members: dict[int, psutil.Process] = field(default_factory=dict)

    def cpu_ms(self) -> float:
        return 1000 * self._sum(lambda member: sum(member.cpu_times()[:4]))

    def check(self) -> None:
        limits = self.limits
        if len(self.members) > limits.processes + _SANDBOX_PROCESSES:
            self.on_limit_exceeded(Violation.of(FaultCode.PROCESS_LIMIT, limit=limits.processes))
        # Resident size is quick to read but counts shared pages once for each process, so the slower
        # proportional size has to confirm it.
        elif all(self._sum(size) > limits.memory_mb << 20 for size in (_resident_size, _proportional_size)):
            self.on_limit_exceeded(Violation.of(FaultCode.MEMORY_LIMIT, limit_mb=limits.memory_mb))

    def _sum(self, measure: Callable[[psutil.Process], float]) -> float:
        total = 0.0
        for member in self.members.values():
            with suppress(psutil.Error):
                total += measure(member)
        return total


class ProcessMonitor:
    """Assigns the machine's processes to their trees, and checks the trees' limits.

    Each scan inspects only the processes that are new since the last one, which keeps it cheap on a busy
    machine.
    """

    def __init__(self) -> None:
        self._trees: dict[str, ProcessTree] = {}
        self._tree_of: dict[int, ProcessTree | None] = dict.fromkeys(psutil.pids())

    def add(self, tree: ProcessTree, root: int) -> None:
        self._trees[tree.tag] = self._tree_of[root] = tree
        with suppress(psutil.Error):
            tree.members[root] = psutil.Process(root)

    def remove(self, tree: ProcessTree) -> None:
        self._trees.pop(tree.tag, None)

    def scan(self) -> None:
        pids = set(psutil.pids())
        for pid in self._tree_of.keys() - pids:
            if tree := self._tree_of.pop(pid):
                tree.members.pop(pid, None)
        for pid in pids - self._tree_of.keys():
            self._assign_to_tree(pid)

    def members(self) -> Iterator[int]:
        """The ids of all tracked processes. The process list is scanned only when iteration begins."""
        self.scan()
        for tree in self._trees.values():
            yield from tree.members

    async def run(self, stopwatch: Stopwatch) -> None:
        while True:
            await asyncio.sleep(_SCAN_PERIOD_S)
            with stopwatch.paused():
                self.scan()
                for tree in list(self._trees.values()):
                    tree.check()

    def _assign_to_tree(self, pid: int) -> ProcessTree | None:
        if pid not in self._tree_of:
            self._tree_of[pid] = None
            with suppress(psutil.Error, OSError):
                process = psutil.Process(pid)
                # An orphan has lost its parent, but it still has the tag in its environment.
                if tree := self._assign_to_tree(process.ppid()) or self._trees.get(
                    process.environ().get(PROCESS_TAG, "")
                ):
                    self._tree_of[pid], tree.members[pid] = tree, process
        return self._tree_of[pid]


def _resident_size(process: psutil.Process) -> float:
    return process.memory_info().rss


def _proportional_size(process: psutil.Process) -> float:
    try:
        memory = process.memory_full_info()
    except psutil.AccessDenied:
        return _resident_size(process)
    return float(getattr(memory, "pss", memory.rss))
