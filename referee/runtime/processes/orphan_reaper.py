"""A small process that outlives a referee however it dies, and clears away its bots and its scratch folder.

Every process that a referee starts carries a mark in its environment, which its children inherit. That finds
even a grandchild that left its process group.
"""

import os
import sys

PROCESS_TAG = "REFEREE_MARK"


def sweep(mark: str) -> None:
    """Kill every process whose mark begins with this one, and the process groups that they lead."""
    from contextlib import suppress

    import psutil

    for _ in range(10):  # a process may fork between the look and the kill
        found = False
        for process in psutil.process_iter():
            with suppress(psutil.Error, OSError):
                if process.environ().get(PROCESS_TAG, "").startswith(mark):
                    found = True
                    kill_group(process.pid)
                    process.kill()
        if not found:
            return


def kill_group(leader: int) -> None:
    import signal
    from contextlib import suppress

    if sys.platform != "win32":
        with suppress(OSError):
            os.killpg(leader, signal.SIGKILL)


if __name__ == "__main__":
    sys.stdin.buffer.read()  # returns once the referee has closed the pipe, or died
    import shutil

    sweep(sys.argv[1])
    shutil.rmtree(sys.argv[2], ignore_errors=True)
