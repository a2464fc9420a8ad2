"""A small process that outlives a referee however it dies, and clears away its bots and its scratch folder.

Every process that a referee starts carries a tag in its environment, which its children inherit. That finds
even a grandchild that left its process group.
"""

import os
import signal
import sys

PROCESS_TAG = "REFEREE_PROCESS_TAG"
DISMISSAL = b"done"
"""What a referee sends the reaper when it has cleared everything away itself."""


def clear_away(tag_prefix: str, folder: str) -> None:
    import shutil

    kill_tagged(tag_prefix)
    shutil.rmtree(folder, ignore_errors=True)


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
    if sys.stdin.buffer.read() != DISMISSAL:  # the read ends once the referee has closed the pipe, or died
        clear_away(*sys.argv[1:])
