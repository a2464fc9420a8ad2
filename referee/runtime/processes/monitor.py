"""Tracks every process that a command starts, and enforces the limits on each process tree."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field

import psutil

from referee.match.faults import FaultCode, Violation
from referee.match.limits import Limits
from referee.runtime.processes import memory_files
from referee.runtime.processes.core_limit import CoreLimit
from referee.runtime.processes.orphan_reaper import PROCESS_TAG
from referee.runtime.stopwatch import Stopwatch

_SCAN_PERIOD_S = 0.1
_SANDBOX_PROCESSES = 2
_MOST_PAUSE_SCANS = 10


@dataclass(eq=False)
class ProcessTree:
    """A command's process and all its descendants, which share one set of limits."""

    tag: str
    limits: Limits
    on_limit_exceeded: Callable[[Violation], None]
    members: dict[int, psutil.Process] = field(default_factory=dict)
    core_limit: CoreLimit | None = None
    is_paused: bool = False
    _stopped: set[int] = field(default_factory=set)
    _memory_files: memory_files.MemoryFileMeter = field(default_factory=memory_files.MemoryFileMeter)

    def cpu_ms(self) -> float:
        return 1000 * self._sum(lambda member: sum(member.cpu_times()[:4]))

    def check(self) -> None:
        limits = self.limits
        if len(self.members) > limits.processes + _SANDBOX_PROCESSES:
            self.on_limit_exceeded(Violation.of(FaultCode.PROCESS_LIMIT, limit=limits.processes))
        elif self._uses_more_than(limits.memory_mb << 20):
            self.on_limit_exceeded(Violation.of(FaultCode.MEMORY_LIMIT, limit_mb=limits.memory_mb))
        if self.core_limit:
            self.core_limit.confine(self.members)
        if self.is_paused:
            self._stopped -= {pid for pid, member in self.members.items() if _is_awake(member)}
            self.pause()

    def pause(self) -> bool:
        """Stop the members that are not stopped yet. Returns whether there were any."""
        self.is_paused = True
        running = self.members.keys() - self._stopped
        for pid in running:
            with suppress(psutil.Error):
                self.members[pid].suspend()
        self._stopped |= running
        if self.core_limit:
            self.core_limit.release()
        return bool(running)

    def resume(self) -> None:
        if not self.is_paused:
            return
        if self.core_limit and self.core_limit.claim():
            self.core_limit.confine(self.members)
        for pid in self._stopped & self.members.keys():
            with suppress(psutil.Error):
                self.members[pid].resume()
        self.is_paused, self._stopped = False, set()

    def close(self) -> None:
        self._memory_files.close()
        if self.core_limit:
            self.core_limit.release()

    def _uses_more_than(self, most_bytes: int) -> bool:
        """Each measure is slower and closer than the one before, and none of them is too low."""
        resident = self._sum(_resident_size)  # it counts shared pages once for each process
        files_on_machine = memory_files.size_on_this_machine()
        if resident + files_on_machine <= most_bytes:
            return False
        files = self._memory_files.measure(self.members) if files_on_machine else memory_files.FilesInMemory()
        if resident + files.size <= most_bytes:
            return False
        size = self._sum(_proportional_size) + files.size
        return size > most_bytes and size - sum(map(files.mapped_size, self.members)) > most_bytes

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
        if root in self._tree_of:  # a scan came too early, and may have taken its children for strangers
            self._tree_of = {pid: known for pid, known in self._tree_of.items() if known}
        self._trees[tree.tag] = self._tree_of[root] = tree
        with suppress(psutil.Error):
            tree.members[root] = psutil.Process(root)

    def remove(self, tree: ProcessTree) -> None:
        self._trees.pop(tree.tag, None)
        tree.close()

    def pause(self, tree: ProcessTree) -> None:
        """Stop all of a tree's processes, including those that it has started since the last scan."""
        tree.pause()
        for _ in range(_MOST_PAUSE_SCANS):
            self.scan()
            if not tree.pause():
                break

    def scan(self) -> None:
        pids = set(psutil.pids())
        for pid in self._tree_of.keys() - pids:
            if tree := self._tree_of.pop(pid):
                tree.members.pop(pid, None)
        for pid in pids - self._tree_of.keys():
            self._assign_to_tree(pid)

    def members(self) -> Iterator[int]:
        """The ids of the processes that may use any core. They are scanned only when iteration begins."""
        self.scan()
        for tree in self._trees.values():
            if tree.core_limit is None:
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


def _is_awake(process: psutil.Process) -> bool:
    with suppress(psutil.Error):
        return process.status() != psutil.STATUS_STOPPED
    return False


def _resident_size(process: psutil.Process) -> float:
    return process.memory_info().rss


def _proportional_size(process: psutil.Process) -> float:
    try:
        memory = process.memory_full_info()
    except psutil.AccessDenied:
        return _resident_size(process)
    return float(getattr(memory, "pss", memory.rss))
