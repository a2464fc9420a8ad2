"""How much time a player is charged for a turn. This code reads a stopwatch, and does no I/O."""

import math
from collections.abc import Callable
from typing import Protocol

from referee.match.clock import SeatClock
from referee.runtime.stopwatch import Stopwatch

# Measuring how long a bot waited for a core takes time, so it starts only once a turn has lasted this long.
# Until then a quick bot is waited for without the event loop. That wait must outlast a tick of the kernel, or
# each move would have to reprogram the hardware's timer, which is slow on a virtual machine.
QUICK_ANSWER_MS = 4
# A move limit this long is there to catch a hang, as for an engine with a fixed number of nodes. The first
# part of such a turn needs no exact timing, so it too is waited for without the event loop.
_LONG_LIMIT_MS = 20_000
_LONG_WAIT_MS = 50
# CPU time is too coarse to show what a bot did in a shorter stall.
_SHORT_STALL_MS = 15
# With this, an answer of a second has faded to 3 ms after 55 turns.
_FADING = 0.9

TimeDiscount = Callable[[float], float]
"""A function from how long a turn has lasted to how much of that the player is charged."""


class Meter(Protocol):
    """What can be measured of a player, apart from when its answers arrive."""

    longest_turn_factor: float
    """However little of the time is charged, a turn lasts no more than this many times its limit."""

    def start_discount(self) -> TimeDiscount:
        """Begin to measure the time that the player should not be charged for."""

    def read_cpu(self, real_ms: float) -> None:
        """Note the player's CPU time before a turn."""

    def busy_ms(self, since_real_ms: float) -> float:
        """How long the player is known to have been computing since then."""


class TurnTimer:
    """Times one player's turns.

    A turn's charge is its time on the stopwatch, which stands still while the referee is stalled. The meter
    then takes off what was not the player's own time, and adds what the player computed during a stall.
    """

    def __init__(self, stopwatch: Stopwatch, meter: Meter) -> None:
        self.recent_ms: float = QUICK_ANSWER_MS
        """The time of the longest recent answer, which fades with each turn."""
        self.had_stall = False
        """Whether the referee lost so much time in the last turn that a late answer could have passed."""
        self._stopwatch = stopwatch
        self._meter = meter
        self.began_real_ms = self._sent_ms = 0.0
        self._quick_ms = QUICK_ANSWER_MS
        self._discount: TimeDiscount | None = None

    def blocking_ms(self, clock: SeatClock) -> int:
        """How long the next answer may be waited for without the event loop; 0 if that would not pay."""
        if self.recent_ms > QUICK_ANSWER_MS and clock.free_ms >= _LONG_LIMIT_MS:
            return _LONG_WAIT_MS
        return QUICK_ANSWER_MS if clock.last_charge_ms < QUICK_ANSWER_MS else 0

    def before_sending(self) -> None:
        self.recent_ms *= _FADING
        self.had_stall = False
        self._meter.read_cpu(self._stopwatch.real_ms())
        self.began_real_ms = self._stopwatch.real_ms()

    def start(self, blocking_ms: int = 0) -> None:
        """The player's time runs from now. For the first `blocking_ms`, its answer is awaited on the spot."""
        stopwatch = self._stopwatch
        self._sent_ms = stopwatch.before_blocking(blocking_ms) if blocking_ms else stopwatch.now_ms()
        self._quick_ms = blocking_ms or QUICK_ANSWER_MS
        self._discount = None

    @property
    def is_still_quick(self) -> bool:
        """Whether so little real time has passed that there can have been no stall worth a correction."""
        return self._stopwatch.real_ms() - self.began_real_ms <= self._quick_ms

    @property
    def quick_until_ms(self) -> float:
        return self._sent_ms + self._quick_ms

    def quick_charge(self) -> float | None:
        """The charge for an answer that has just come, or None if the turn is no longer quick."""
        now_ms = self._stopwatch.now_ms()
        if now_ms + self._stopwatch.lost_ms - self.began_real_ms > self._quick_ms:
            return None
        ms = now_ms - self._sent_ms
        if ms > self.recent_ms:
            self.recent_ms = ms
        return round(ms * 10) / 10

    def start_discount(self) -> None:
        """Call this once the turn is no longer quick."""
        self._discount = self._discount or self._meter.start_discount()

    def wait_until_ms(self, allowed_ms: float) -> float | None:
        """When to ask again, or None if the player has been charged `allowed_ms` and the wait is over."""
        now_ms = self._stopwatch.now_ms()
        elapsed_ms = now_ms - self._sent_ms
        charged_ms = self._discounted(elapsed_ms, allowed_ms)
        if charged_ms >= allowed_ms or elapsed_ms > self._meter.longest_turn_factor * allowed_ms:
            return None
        return now_ms + max(allowed_ms - charged_ms, QUICK_ANSWER_MS)

    def charge(self, arrived_ms: float, clock: SeatClock) -> float:
        """The charge for a message that arrived at that time on the stopwatch."""
        return round(self._discounted(max(arrived_ms - self._sent_ms, 0.0), clock.free_ms), 1)

    def charge_for_answer(self, arrived_ms: float, clock: SeatClock) -> float:
        """The same for the turn's answer, which must not gain from a stall of the referee."""
        charged_ms = self.charge(arrived_ms, clock)
        real_ms = self._stopwatch.real_ms() - self.began_real_ms
        self.recent_ms = max(self.recent_ms, real_ms)
        stall_ms = real_ms - max(arrived_ms - self._sent_ms, 0)
        is_untimed = self._meter.longest_turn_factor == math.inf
        if stall_ms <= QUICK_ANSWER_MS or is_untimed:
            return charged_ms
        most_ms = charged_ms + stall_ms
        self.had_stall = charged_ms <= clock.limit_ms + clock.time_control.margin_ms < most_ms
        if stall_ms <= _SHORT_STALL_MS:
            return charged_ms
        computed_ms = min(self._meter.busy_ms(self.began_real_ms), most_ms)
        return round(max(charged_ms, computed_ms), 1)

    def _discounted(self, ms: float, free_ms: float) -> float:
        """Up to `free_ms` the exact time does not matter, so the discount is not worked out."""
        return self._discount(ms) if self._discount and ms >= free_ms else ms
