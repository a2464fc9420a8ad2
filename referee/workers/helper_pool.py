"""The one way to spread work over the cores: verifying, exporting, analysing and drawing matches."""

import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from itertools import islice, starmap
from queue import SimpleQueue
from typing import Self, TypeVar

from referee.workers.helper_main import call_each, load
from referee.workers.helper_process import POLL_S, Helper, HelperLostError, default_jobs

T = TypeVar("T")
Arguments = tuple[object, ...]

_WORK_FOR_A_HELPER_S = 0.4
"""A helper takes about this long to start, so it is not started for less work."""
_SHORTEST_TRIAL_S = 0.08
"""How long calls are timed before the rest of the work is estimated from them."""
_BATCH_S = 0.05
"""Calls are sent in batches of about this much work, so that sending them costs next to nothing."""
_LARGEST_BATCH = 256
_BATCHES_AHEAD = 4
"""For each helper, how many batches may be under way or wait to be read. This bounds the memory."""


@dataclass
class _Pace:
    """How long some calls took."""

    calls: int = 0
    seconds: float = 0.0

    def seconds_for(self, calls: int) -> float:
        return calls * self.seconds / self.calls

    @property
    def batch_size(self) -> int:
        return max(1, min(int(_BATCH_S * self.calls / (self.seconds or 1)), _LARGEST_BATCH))


class HelperPool:
    """Up to `jobs` helpers. They start once there is enough work for them, and last until the block ends."""

    def __init__(self, jobs: int | None) -> None:
        self.jobs = jobs or default_jobs()
        self._helpers: list[Helper] = []
        self._starting: list[Future[None]] = []
        self._idle: SimpleQueue[Helper] = SimpleQueue()
        self._threads = ThreadPoolExecutor(self.jobs)

    def map(self, function: Callable[..., T], calls: Iterable[Arguments], count: int) -> Iterator[T]:
        """Each call's result, in order. `calls` has about `count` items, and is read only as needed.

        The function must only compute, since it may run here, in a helper, or both.
        """
        waiting, pace = iter(calls), _Pace()
        done = 0
        while not any(start.done() for start in self._starting):
            if (arguments := next(waiting, None)) is None:
                return
            began = time.thread_time()
            result = function(*arguments)
            if done:  # the first call also loads the game
                pace.calls += 1
                pace.seconds += time.thread_time() - began
            done += 1
            if pace.seconds >= _SHORTEST_TRIAL_S:
                self._start_helpers(pace.seconds_for(count - done), function, arguments)
            yield result
        under_way: deque[tuple[list[Arguments], Future[tuple[list[T], float]]]] = deque()
        while True:
            while len(under_way) < _BATCHES_AHEAD * len(self._helpers) and (
                batch := list(islice(waiting, pace.batch_size))
            ):
                under_way.append((batch, self._threads.submit(self._on_idle_helper, function, batch)))
            if not under_way:
                return
            batch, future = under_way.popleft()
            if self._has_failed(future):
                # Here the same calls raise the same error, with the traceback that tells whose bug it is.
                yield from starmap(function, batch)
                continue
            results, seconds = future.result()
            pace, done = _Pace(len(batch), seconds), done + len(batch)
            self._start_helpers(pace.seconds_for(count - done), function, batch[0])
            yield from results

    def _start_helpers(self, work_s: float, function: Callable[..., object], example: Arguments) -> None:
        """Start as many as that much work repays. One alone would only take the place of this process."""
        wanted = min(self.jobs, int(work_s / _WORK_FOR_A_HELPER_S))
        if wanted > 1:
            for _ in range(wanted - len(self._helpers)):
                self._start_helper(function, example)

    def _start_helper(self, function: Callable[..., object], example: Arguments) -> None:
        self._helpers.append(helper := Helper())
        self._starting.append(start := helper.call(load, function, example))
        start.add_done_callback(lambda _: self._idle.put(helper))

    def _on_idle_helper(self, function: Callable[..., T], batch: list[Arguments]) -> tuple[list[T], float]:
        helper = self._idle.get()
        try:
            return helper.call(call_each, function, batch).result()
        finally:
            self._idle.put(helper)

    def _has_failed(self, future: Future[T]) -> bool:
        """Wait, and say whether a call raised an error. Raises `HelperLostError` if its helper died."""
        while wait([future], POLL_S).not_done:
            pass
        if isinstance(error := future.exception(), HelperLostError):
            self._stop_helpers()  # any later work gets new ones
            raise HelperLostError(f"{error}. If memory ran out, try again with fewer --jobs")
        return error is not None

    def _stop_helpers(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        for helper in self._helpers:
            helper.kill()
        self._threads.shutdown()
        self._helpers, self._starting, self._idle = [], [], SimpleQueue()
        self._threads = ThreadPoolExecutor(self.jobs)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stop_helpers()
