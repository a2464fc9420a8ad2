"""Stops and continues the processes of one bot, and notices if they run all the same."""

import os
import signal
import sys
from collections.abc import Mapping
from contextlib import suppress

import psutil

# Systems add up a process's time at each of their ticks, so a reading may be this far behind on each core.
_READING_LAG_MS = 10
_MOST_OVERRUN_MS = 200
# A process that was seen awake has its CPU time read at each pause, which is slow. An honest one can be seen
# just before it stops, so the readings end after this many pauses in which it did not run.
_PAUSES_WATCHED = 20


class Pause:
    """The pause of one tree of processes."""

    def __init__(self, members: Mapping[int, psutil.Process], cores: int) -> None:
        """`members` is kept up to date by its owner. `cores` is how many they can use at a time."""
        self.is_on = False
        self._members = members
        self._cores = cores
        self._stopped: set[int] = set()
        self._pauses_to_watch = 0
        self._user_ms: float | None = None
        """Their CPU time when they were last stopped. It is read only after one was seen awake."""
        self._overrun_ms = 0.0

    @property
    def is_defied(self) -> bool:
        """Whether the processes keep waking themselves, in order to compute."""
        return self._overrun_ms > _MOST_OVERRUN_MS

    def begin(self) -> bool:
        """Stop the members that are not stopped yet. Returns whether there were any."""
        self.is_on = True
        running = self._members.keys() - self._stopped
        for pid in running:
            _stop(self._members[pid])
        self._stopped |= running
        if self._pauses_to_watch and self._user_ms is None:
            self._user_ms = self._read_user_ms()
        return bool(running)

    def enforce(self) -> None:
        """Stop any member that has woken, or that is new."""
        awake = {pid for pid, member in self._members.items() if _is_awake(member)}
        if awake:
            self._pauses_to_watch = _PAUSES_WATCHED
        self._stopped -= awake
        self._count_overrun()
        self.begin()

    def end(self) -> None:
        self._count_overrun()
        if self._pauses_to_watch and not self._overrun_ms:
            self._pauses_to_watch -= 1
        for pid in self._stopped & self._members.keys():
            _continue(self._members[pid])
        self.is_on, self._stopped = False, set()

    def _count_overrun(self) -> None:
        """Each reading also forgives some time, so that small errors never add up."""
        if self._user_ms is not None:
            used_ms = self._read_user_ms() - self._user_ms
            self._overrun_ms = max(self._overrun_ms + used_ms - _READING_LAG_MS * self._cores, 0)
            self._user_ms = None

    def _read_user_ms(self) -> float:
        """Time in the kernel is left out, since a long system call ends before the pause begins."""
        seconds = 0.0
        for member in self._members.values():
            with suppress(psutil.Error):
                times = member.cpu_times()
                seconds += times.user + times.children_user
        return 1000 * seconds


def _stop(process: psutil.Process) -> None:
    with suppress(psutil.Error, OSError):
        if sys.platform == "win32":
            process.suspend()
        else:
            os.kill(process.pid, signal.SIGSTOP)  # many times quicker than through psutil


def _continue(process: psutil.Process) -> None:
    with suppress(psutil.Error, OSError):
        if sys.platform == "win32":
            process.resume()
        else:
            os.kill(process.pid, signal.SIGCONT)


def _is_awake(process: psutil.Process) -> bool:
    if sys.platform == "win32":
        return False  # Windows counts suspensions, so a process that was stopped twice would never go on
    with suppress(psutil.Error):
        return process.status() != psutil.STATUS_STOPPED
    return False
