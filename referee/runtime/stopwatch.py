"""The stopwatch that measures bots' thinking time. It stops whenever the referee itself is stalled."""

import asyncio
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

# Windows timers are coarse: a shorter tick there would make all time look lost.
_SLACK_MS = max(2.0, 2000 * time.get_clock_info("monotonic").resolution)
TICK_MS = 2 * _SLACK_MS


class Stopwatch:
    """A clock that leaves out the time during which the referee could not run.

    It ticks on the event loop. When a tick is late, the loop was stalled or the machine was paused, so the
    delay is not counted.
    """

    def __init__(self, real_ms: Callable[[], float] = lambda: time.perf_counter() * 1000) -> None:
        self._real_ms = real_ms
        self._lost_ms = 0.0
        self._tick_due_ms = real_ms() + TICK_MS + _SLACK_MS
        self.alarms: dict[asyncio.Future[None], float] = {}
        """Futures to wake, each with its time. Whoever adds one removes it."""

    def now_ms(self) -> float:
        real_ms = self._real_ms()
        if real_ms > self._tick_due_ms:
            self._lost_ms += real_ms - self._tick_due_ms
            self._tick_due_ms = real_ms
        return real_ms - self._lost_ms

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Stop the clock during the referee's own work, which may be too short to make a tick late."""
        before_ms = self.now_ms()
        yield
        paused_ms = self.now_ms() - before_ms
        self._lost_ms += paused_ms

    def may_block_briefly(self) -> bool:
        """Whether the loop may be blocked for a millisecond more without a tick falling overdue."""
        return self._real_ms() < self._tick_due_ms - _SLACK_MS

    def tick(self) -> None:
        now_ms = self.now_ms()
        self._tick_due_ms = now_ms + self._lost_ms + TICK_MS + _SLACK_MS
        for alarm, when_ms in self.alarms.items():
            if when_ms <= now_ms and not alarm.done():
                alarm.set_result(None)

    async def run(self) -> None:
        while True:
            self.tick()
            await asyncio.sleep(TICK_MS / 1000)
