"""A small process that outlives a referee however it dies, and clears away its bots and its scratch folder.

Every process that a referee starts carries a tag in its environment, which its children inherit. That finds
even a grandchild that left its process group.
"""

import os
import signal
import sys

PROCESS_TAG = "REFEREE_PROCESS_TAG"


def kill_tagged(tag_prefix: str) -> None:
    """Kill every process whose tag begins with the prefix, and the process groups that they lead."""
    from contextlib import suppress

    import psutil

    for _ in range(10):  # a process may fork between the scan and the kill
        found = False
        for process in psutil.process_iter():
            with suppress(psutil.Error, OSError):
                if process.environ().get(PROCESS_TAG, "").startswith(tag_prefix):
                    found = True
                    kill_group(process.pid)
                    process.kill()
        if not found:
            return


def kill_group(leader: int) -> None:
    from contextlib import suppress

    if sys.platform != "win32":
        with suppress(OSError):
            os.killpg(leader, signal.SIGKILL)


if __name__ == "__main__":
    if sys.platform == "win32":  # there it shares the referee's console, and must outlast these keys
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        signal.signal(signal.SIGBREAK, signal.SIG_IGN)
    sys.stdin.buffer.read()  # returns once the referee has closed the pipe, or died
    import shutil

    kill_tagged(sys.argv[1])
    shutil.rmtree(sys.argv[2], ignore_errors=True)
