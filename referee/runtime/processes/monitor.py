"""Tracks every process that a command starts, and enforces the limits on each process tree."""

import asyncio
import os
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import psutil

from referee.match.faults import FaultCode, Violation
from referee.match.limits import Limits
from referee.runtime.processes import memory_files
from referee.runtime.processes.core_limit import CoreLimit, threads_of
from referee.runtime.processes.held_threads import HeldThreads
from referee.runtime.processes.orphan_reaper import PROCESS_TAG
from referee.runtime.processes.pause import Pause
from referee.runtime.sandbox.portable import CoresByProcess
from referee.runtime.stopwatch import Stopwatch

_SCAN_PERIOD_S = 0.1
_SANDBOX_PROCESSES = 2
_MOST_PAUSE_SCANS = 10
_NEWEST_PROCESS = Path("/proc/sys/kernel/ns_last_pid")


@dataclass(eq=False)
class ProcessTree:
    """A command's process and all its descendants, which share one set of limits."""

    tag: str
    limits: Limits
    on_limit_exceeded: Callable[[Violation], None]
    members: dict[int, psutil.Process] = field(default_factory=dict)
    core_limit: CoreLimit | None = None
    held_threads: HeldThreads | None = None
    pause: Pause = field(init=False)
    _memory_files: memory_files.MemoryFileMeter = field(default_factory=memory_files.MemoryFileMeter)

    def __post_init__(self) -> None:
        cores = self.limits.cores if sys.platform == "linux" else 0
        self.pause = Pause(self.members, cores or os.cpu_count() or 1)

    def cpu_ms(self) -> float:
        return 1000 * _sum(lambda member: sum(member.cpu_times()[:4]), self.members.values())

    def check(self) -> None:
        limits = self.limits
        if len(self.members) > limits.processes + _SANDBOX_PROCESSES:
            self.on_limit_exceeded(Violation.of(FaultCode.PROCESS_LIMIT, limit=limits.processes))
        elif self._uses_more_than(limits.memory_mb << 20):
            self.on_limit_exceeded(Violation.of(FaultCode.MEMORY_LIMIT, limit_mb=limits.memory_mb))
        elif self.pause.is_defied:
            self.on_limit_exceeded(Violation.of(FaultCode.RAN_WHILE_PAUSED))
        if self.core_limit:
            self.core_limit.move_if_crowded()
            self.core_limit.confine(self.members)
        if self.pause.is_on:
            self.pause.enforce()
        elif self.held_threads:
            self.held_threads.look(self.members)

    def move_to(self, core_limit: CoreLimit) -> None:
        if self.core_limit:
            self.core_limit.remove_user(self)
        self.core_limit = core_limit
        core_limit.add_user(self)
        core_limit.confine(self.members)

    def close(self) -> None:
        self._memory_files.close()
        if self.core_limit:
            self.core_limit.remove_user(self)

    def _uses_more_than(self, most_bytes: int) -> bool:
        """Each measure is slower and closer than the one before, and none of them is too low."""
        resident = _sum(_resident_size, self.members.values())  # it counts shared pages once for each process
        files_on_machine = memory_files.size_on_this_machine()
        if resident + files_on_machine <= most_bytes:
            return False
        living = [_living_thread(member) for member in self.members.values()]
        pids = [process.pid for process in living]
        files = memory_files.FilesInMemory()
        if files_on_machine:
            files = self._memory_files.measure({*self.members, *pids})
        if resident + files.size <= most_bytes:
            return False
        size = _sum(_proportional_size, living) + files.size
        return size > most_bytes and size - sum(map(files.mapped_size, pids)) > most_bytes


class ProcessMonitor:
    """Assigns the machine's processes to their trees, and checks the trees' limits.

    Each scan inspects only the processes that are new since the last one, which keeps it cheap on a busy
    machine.
    """

    def __init__(self) -> None:
        self._trees: dict[str, ProcessTree] = {}
        self._tree_of: dict[int, ProcessTree | None] = dict.fromkeys(psutil.pids())
        self._newest_scanned: bytes | None = None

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
        tree.pause.begin()
        for _ in range(_MOST_PAUSE_SCANS):
            if self._newest_scanned is None or self._newest_scanned != _newest_process():
                self.scan()
            if not tree.pause.begin():
                break

    def scan(self) -> None:
        self._newest_scanned = _newest_process()
        pids = set(psutil.pids())
        for pid in self._tree_of.keys() - pids:
            if tree := self._tree_of.pop(pid):
                tree.members.pop(pid, None)
        for pid in pids - self._tree_of.keys():
            self._assign_to_tree(pid)

    def cores_by_process(self) -> CoresByProcess:
        self.scan()
        return {
            pid: tree.core_limit.cores if tree.core_limit else ()
            for tree in self._trees.values()
            for pid in tree.members
        }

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
                # On Windows an orphan keeps its dead parent's number, which a bot may have by now.
                # Unlike `ppid`, `parent` rules out a process that is younger than its child.
                parent = process.parent()
                tree = self._assign_to_tree(parent.pid) if parent else None
                if tree is None:  # a bot's own orphan still has the tag in its environment
                    tree = self._trees.get(_living_thread(process).environ().get(PROCESS_TAG, ""))
                if tree:
                    self._tree_of[pid], tree.members[pid] = tree, process
        return self._tree_of[pid]


def _newest_process() -> bytes | None:
    """The id that Linux last gave to a process or a thread. It is much quicker to read than a scan."""
    with suppress(OSError), _NEWEST_PROCESS.open("rb", buffering=0) as file:
        return file.read(20)
    return None


def _living_thread(process: psutil.Process) -> psutil.Process:
    """The process or, if its main thread has exited, another thread. Linux shows its memory only there."""
    with suppress(psutil.Error):
        if sys.platform == "linux" and process.status() == psutil.STATUS_ZOMBIE:
            for thread in threads_of([process.pid]):
                if thread != process.pid:
                    return psutil.Process(thread)
    return process


def _sum(measure: Callable[[psutil.Process], float], processes: Iterable[psutil.Process]) -> float:
    total = 0.0
    for process in processes:
        with suppress(psutil.Error):
            total += measure(process)
    return total


def _resident_size(process: psutil.Process) -> float:
    return process.memory_info().rss or _living_thread(process).memory_info().rss


def _proportional_size(process: psutil.Process) -> float:
    try:
        memory = process.memory_full_info()
    except psutil.AccessDenied:
        return _resident_size(process)
    return float(getattr(memory, "pss", memory.rss))
