"""Time limits, and one seat's account under them. Durations are given to it; it reads no clock."""

import math
from dataclasses import dataclass


@dataclass(frozen=True)
class Clock:
    move_ms: int = 1000
    """The most that one answer may take; 0 for no such limit."""
    bank_ms: int = 0
    """What all of a match's answers may take together; 0 for no bank."""
    increment_ms: int = 0
    start_ms: int = 10_000
    margin_ms: int = 20
    """Lateness that is forgiven, since no bot controls how long its answer travels."""

    def longest_match_ms(self, seats: int, decisions: int) -> float:
        by_move = decisions * (self.move_ms + self.margin_ms) if self.move_ms else math.inf
        by_bank = seats * (self.bank_ms + self.margin_ms) + decisions * self.increment_ms
        return min(by_move, by_bank if self.bank_ms else math.inf)


UNTIMED_MS = 2**31 - 1
UNTIMED = Clock(move_ms=UNTIMED_MS, start_ms=UNTIMED_MS)


class Account:
    def __init__(self, clock: Clock) -> None:
        self.clock = clock
        self.bank_ms = float(clock.bank_ms)
        self.last_charge_ms = 0.0
        self.charges: list[float] = []

    @property
    def limit_ms(self) -> float:
        """What the next answer may take, the margin aside. An overdrawn bank makes it negative."""
        clock = self.clock
        if not clock.bank_ms:
            return clock.move_ms
        return min(clock.move_ms, self.bank_ms) if clock.move_ms else self.bank_ms

    @property
    def free_ms(self) -> float:
        """How long the next answer may take before its exact time matters."""
        return 0 if self.clock.bank_ms else self.clock.move_ms

    def charge(self, ms: float) -> None:
        self.last_charge_ms = ms
        self.charges.append(ms)
        if self.clock.bank_ms:
            # An overdraft is kept, or the margin would be free thinking time on every move.
            # It is wiped only once it has cost a fault.
            left = self.bank_ms - ms
            self.bank_ms = (left if left >= -self.clock.margin_ms else 0) + self.clock.increment_ms
