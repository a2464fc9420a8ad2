"""Runs a coroutine from ordinary code, so that Ctrl-C lets it clean up before it stops."""

import asyncio
import os
import signal
import threading
from collections.abc import Callable, Coroutine, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from typing import Any, TypeVar

T = TypeVar("T")

# On Windows a wait with no time limit cannot be interrupted.
_WAIT_STEP_S = 0.5


def run_to_completion(work: Coroutine[Any, Any, T]) -> T:
    """Like `asyncio.run`, but it also works where an event loop is already running, as in a notebook.

    After Ctrl-C or SIGTERM it cancels the work, waits for it to clean up, and raises `KeyboardInterrupt`.
    """
    os.environ.setdefault("GRPC_VERBOSITY", "NONE")
    os.environ.setdefault("GRPC_ENABLE_FORK_SUPPORT", "0")  # processes are only ever spawned
    loop = asyncio.new_event_loop()
    task = loop.create_task(work)

    def cancel(*_: object) -> None:
        # A second signal must not interrupt the clean-up that the first one began.
        with suppress(RuntimeError):  # the loop has closed
            loop.call_soon_threadsafe(lambda: task.cancelling() or task.cancel())

    def run() -> T:
        with asyncio.Runner(loop_factory=lambda: loop):
            return loop.run_until_complete(task)

    try:
        with _handling_signals(cancel):
            return _in_another_thread(run) if _has_running_loop() else run()
    except asyncio.CancelledError:
        raise KeyboardInterrupt from None


async def all_or_first_error(works: Iterable[Coroutine[Any, Any, T]]) -> list[T]:
    """Run them side by side. If one fails, the others are cancelled, and its exception is raised."""
    try:
        async with asyncio.TaskGroup() as group:
            tasks = [group.create_task(work) for work in works]
    except ExceptionGroup as errors:
        raise errors.exceptions[0] from None
    return [task.result() for task in tasks]


def _has_running_loop() -> bool:
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        return False
    return True


def _in_another_thread(function: Callable[[], T]) -> T:
    with ThreadPoolExecutor(1) as executor:
        future = executor.submit(function)
        while not future.done():
            wait([future], _WAIT_STEP_S)
        return future.result()


@contextmanager
def _handling_signals(handler: Callable[..., None]) -> Iterator[None]:
    """Python lets only the main thread handle signals, so in any other this does nothing."""
    is_main = threading.current_thread() is threading.main_thread()
    numbers = (signal.SIGINT, signal.SIGTERM) if is_main else ()
    earlier = {number: signal.signal(number, handler) for number in numbers}
    try:
        yield
    finally:
        for number, earlier_handler in earlier.items():
            signal.signal(number, earlier_handler)
