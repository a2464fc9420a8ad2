"""Lists the System V shared memory of a bot, which lasts even when no process has it attached.

/proc/sysvipc/shm lists the segments of the namespace in which it was opened. A process with threads cannot
enter a sandbox's namespace, so this file is also a small program that does, and sends back the open list.
"""

import os
import socket
import subprocess
import sys
from collections.abc import Collection
from contextlib import suppress

_LIST = "/proc/sysvipc/shm"
_NS_GET_USERNS = 0xB701


class SysVSegments:
    """The segments of one bot: all those in its sandbox or, with no sandbox, those that it created."""

    def __init__(self) -> None:
        self._opener: tuple[subprocess.Popen[bytes], socket.socket] | None = None
        self._sandbox_list: int | None = None
        self._created: set[int] = set()

    def sizes(self, pids: Collection[int]) -> dict[int, int]:
        """The bytes in each segment, by its id. A sandbox's list is empty until it has been opened."""
        sandboxed_pid = next(filter(_has_own_namespace, pids), None)
        try:
            if sandboxed_pid is not None:
                return {row["shmid"]: row["rss"] for row in self._rows_in_sandbox(sandboxed_pid)}
            rows = _read_rows(os.open(_LIST, os.O_RDONLY))
        except OSError:
            return {}
        self._created.update(row["shmid"] for row in rows if row["cpid"] in pids)
        return {row["shmid"]: row["rss"] for row in rows if row["shmid"] in self._created}

    def close(self) -> None:
        """Close the list, which would keep the sandbox's segments alive."""
        if self._opener:
            process, channel = self._opener
            process.kill()
            process.wait()
            channel.close()
        if self._sandbox_list is not None:
            os.close(self._sandbox_list)
        self._opener = self._sandbox_list = None

    def _rows_in_sandbox(self, pid: int) -> list[dict[str, int]]:
        if self._opener is None:
            channel, other_end = socket.socketpair()
            channel.setblocking(False)
            with other_end:
                command = [sys.executable, "-I", "-S", __file__, str(pid)]
                process = subprocess.Popen(
                    command, stdin=other_end.fileno(), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
                )
            self._opener = process, channel
        if self._sandbox_list is None:
            _, descriptors, _, _ = socket.recv_fds(self._opener[1], 1, 1)  # raises until it is sent
            if not descriptors:
                return []
            self._sandbox_list = descriptors[0]
        return _read_rows(os.dup(self._sandbox_list))


def _has_own_namespace(pid: int) -> bool:
    with suppress(OSError):
        return not os.path.samefile(f"/proc/{pid}/ns/ipc", "/proc/self/ns/ipc")  # noqa: PTH121
    return False


def _read_rows(descriptor: int) -> list[dict[str, int]]:
    with os.fdopen(descriptor) as file:
        file.seek(0)
        headings, *rows = (line.split() for line in file)
    return [dict(zip(headings, map(int, row), strict=False)) for row in rows]


def _send_list_of(pid: int) -> None:
    import ctypes
    import fcntl

    enter = ctypes.CDLL(None).setns
    namespace = os.open(f"/proc/{pid}/ns/ipc", os.O_RDONLY)
    enter(fcntl.ioctl(namespace, _NS_GET_USERNS), 0)  # its owner's rights are needed to enter it
    if enter(namespace, 0) == 0:
        socket.send_fds(socket.socket(fileno=0), [b"+"], [os.open(_LIST, os.O_RDONLY)])


if __name__ == "__main__":
    _send_list_of(int(sys.argv[1]))
