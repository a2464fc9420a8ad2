"""The stopwatch that measures bots' thinking time. It stops whenever the referee itself is stalled."""

import asyncio
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

TICK_MS = 4.0
# A wait ends only at a step of the system's timer, so a tick that is late by two steps is no sign of a stall.
# On Windows the steps are coarse, however fine Python's clocks are.
_COARSE_STEP_MS = 15.625
_TIMER_STEP_MS = _COARSE_STEP_MS if sys.platform == "win32" else 1.0
_TICKS_TO_LEARN_STEP = 4


class Stopwatch:
    """A clock that leaves out the time during which the referee could not run.

    It ticks on the event loop. When a tick is late, the loop was stalled or the machine was paused, so the
    delay is not counted.
    """

    def __init__(
        self,
        real_ms: Callable[[], float] = lambda: time.perf_counter() * 1000,
        timer_step_ms: float = _TIMER_STEP_MS,
    ) -> None:
        self.real_ms = real_ms
        """The time with the stalls left in."""
        self._timer_step_ms = timer_step_ms
        self._slack_ms = 2 * timer_step_ms
        self._ticks = 0
        self._ticked_at_ms = 0.0
        self._least_delay_ms = _COARSE_STEP_MS
        self.lost_ms = 0.0
        """How far this clock has fallen behind the real time."""
        self._tick_due_ms = real_ms() + TICK_MS + self._slack_ms
        self.alarms: dict[asyncio.Future[None], float] = {}
        """Futures to wake, each with its time. Whoever adds one removes it."""

    def now_ms(self) -> float:
        real_ms = self.real_ms()
        if real_ms > self._tick_due_ms:
            self.lost_ms += real_ms - self._tick_due_ms
            self._tick_due_ms = real_ms
        return real_ms - self.lost_ms

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Stop the clock during the referee's own work, which may be too short to make a tick late."""
        before_ms = self.now_ms()
        yield
        paused_ms = self.now_ms() - before_ms
        self.lost_ms += paused_ms

    def before_blocking(self, most_ms: float) -> float:
        """Note that the loop is about to be blocked on purpose, which is no stall. Returns the time now."""
        now_ms = self.now_ms()
        self._tick_due_ms = max(self._tick_due_ms, now_ms + self.lost_ms + most_ms + self._slack_ms)
        return now_ms

    def tick(self) -> None:
        now_ms = self.now_ms()
        real_ms = now_ms + self.lost_ms
        self._learn_timer_step(real_ms)
        self._tick_due_ms = real_ms + TICK_MS + self._slack_ms
        for alarm, when_ms in self.alarms.items():
            if when_ms <= now_ms and not alarm.done():
                alarm.set_result(None)

    async def run(self) -> None:
        while True:
            self.tick()
            await asyncio.sleep(TICK_MS / 1000)

    def _learn_timer_step(self, real_ms: float) -> None:
        """A delay that every tick has had comes from a coarse timer, and not from stalls."""
        if self._ticks:
            self._least_delay_ms = min(self._least_delay_ms, real_ms - self._ticked_at_ms - TICK_MS)
        self._ticks, self._ticked_at_ms = self._ticks + 1, real_ms
        if self._ticks > _TICKS_TO_LEARN_STEP:
            self._slack_ms = 2 * max(self._timer_step_ms, self._least_delay_ms)
