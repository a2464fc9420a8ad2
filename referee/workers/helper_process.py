"""The one way to start a Python process that works for this one.

A helper is a new interpreter and never a fork, which gRPC would not survive. It does not import the user's
script, so that needs no main guard. Ctrl-C does not reach it, and it ends when this process does.
`helper_main.py` is its side of the pipes.
"""

import faulthandler
import os
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, TypeVar

from referee.game.locations import with_game_folders
from referee.inputs.errors import MachineError
from referee.inputs.secret_variables import inherited_environment
from referee.runtime.sandbox.portable import OWN_PROCESS_GROUP
from referee.workers.helper_main import STOP_S, read_message, write_message

T = TypeVar("T")

POLL_S = 0.02
"""On Windows a wait with no time limit cannot be interrupted."""


class HelperLostError(MachineError):
    """A helper process ended before it answered."""


class Helper:
    """A helper process. Its pipes are used by a thread of its own, so each answer comes as a future.

    A coroutine awaits that through `asyncio.wrap_future`.
    """

    def __init__(self, module: str = "", stderr: IO[bytes] | None = None) -> None:
        """It runs that module's `serve(parent)`. With no module, it answers `call`."""
        self.process = subprocess.Popen(
            # -P keeps the user's folder off the import path.
            [sys.executable, "-P", "-m", "referee.workers.helper_main", module],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=stderr,
            env=with_game_folders(inherited_environment()),
            **OWN_PROCESS_GROUP,
        )
        assert self.process.stdin is not None
        assert self.process.stdout is not None
        self._requests, self._replies = self.process.stdin, self.process.stdout
        self._thread = ThreadPoolExecutor(1)
        self._stopping = threading.Lock()

    def call(self, function: Callable[..., T], *arguments: object) -> Future[T]:
        """Have it call a function of an importable module. What that raises is raised here."""

        def exchange() -> T:
            self._send((function, arguments))
            result: T
            result, error = self._receive()
            if error:
                raise error
            return result

        return self._thread.submit(exchange)

    def send(self, message: object) -> Future[None]:
        return self._thread.submit(self._send, message)

    def receive(self) -> Future[Any]:
        """Its next message. Raises `HelperLostError` if it has ended."""
        return self._thread.submit(self._receive)

    def stop(self) -> None:
        """End its input, and wait for it to finish what it is doing. It is killed if that takes long."""
        with self._stopping:
            if self._replies.closed:
                return
            with suppress(OSError):  # it has ended already
                self._requests.close()
            if wait([self._thread.submit(self._replies.read)], STOP_S).not_done:
                self.process.kill()
            self.process.wait()
            self._thread.shutdown()
            self._replies.close()

    def kill(self) -> None:
        self.process.kill()
        self.stop()

    def _send(self, message: object) -> None:
        with suppress(OSError):  # it has ended, which the next `_receive` reports
            write_message(self._requests, message)

    def _receive(self) -> Any:
        try:
            return read_message(self._replies)
        except EOFError:
            raise HelperLostError(f"a helper process ended with status {self.process.wait()}") from None


def default_jobs() -> int:
    """The number of usable cores."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    with suppress(OSError, ValueError):  # a container's share of the machine
        quota, period = map(int, Path("/sys/fs/cgroup/cpu.max").read_text().split())
        cores = min(cores, max(1, quota // period))
    return cores


def call_within_limits(function: Callable[..., T], *arguments: object, seconds: float, memory_mb: int) -> T:
    """Call a function that may crash, hang or fill the memory, in a helper whose output is not shown.

    Raises `HelperLostError`, which says which of the three it was.
    """
    with tempfile.TemporaryFile() as output:
        helper = Helper(stderr=output)
        try:
            deadline = time.monotonic() + seconds
            future: Future[T] = helper.call(_call_with_watchdog, seconds + STOP_S, function, arguments)
            while wait([future], POLL_S).not_done:
                if time.monotonic() > deadline:
                    raise HelperLostError(f"it was stuck for {seconds:g} s")
                if _memory_mb(helper.process.pid) > memory_mb:
                    raise HelperLostError(f"it needs more than {memory_mb:,} MB of memory")
        finally:
            helper.kill()
        if isinstance(future.exception(), HelperLostError):
            output.seek(0)
            last_words = output.read().decode(errors="replace").strip().rpartition("\n")[2]
            raise HelperLostError(f"it crashed. {last_words}")
        return future.result()


def _call_with_watchdog(seconds: float, function: Callable[..., T], arguments: tuple[object, ...]) -> T:
    """Native code that is stuck never sees its parent die, but this watchdog needs no Python to run."""
    faulthandler.dump_traceback_later(seconds, exit=True)
    return function(*arguments)


def _memory_mb(pid: int) -> float:
    import psutil  # it is slow to import

    try:
        # On Windows, a virtual environment's Python starts the real one as its child.
        family = [own := psutil.Process(pid), *own.children()]
        return sum(process.memory_info().rss for process in family) / (1 << 20)
    except psutil.Error:
        return 0
