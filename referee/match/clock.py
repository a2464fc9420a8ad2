"""Time limits, and each seat's clock under them. This code is told durations, and never reads the time."""

import math
from dataclasses import dataclass

from referee.match.encoding import JsonEncoding, Key


@dataclass(frozen=True)
class TimeControl:
    """The time limits of a match."""

    move_ms: int = 1000
    """The most that one answer may take; 0 for no such limit."""
    bank_ms: int = 0
    """What all of a match's answers may take together; 0 for no bank."""
    increment_ms: int = 0
    start_ms: int = 10_000
    margin_ms: int = 20
    """How late an answer may be without a fault, since a bot cannot control how long it takes to arrive."""

    def longest_match_ms(self, seats: int, decisions: int) -> float:
        by_move = decisions * (self.move_ms + self.margin_ms) if self.move_ms else math.inf
        by_bank = seats * (self.bank_ms + self.margin_ms) + decisions * self.increment_ms
        return min(by_move, by_bank if self.bank_ms else math.inf)


TIME_CONTROL_ENCODING = JsonEncoding(
    TimeControl,
    Key("move_ms", "move_ms", int),
    Key("bank_ms", "bank_ms", int),
    Key("increment_ms", "increment_ms", int),
    Key("start_ms", "start_ms", int),
    Key("margin_ms", "margin_ms", int),
)

UNTIMED_MS = 2**31 - 1
UNTIMED = TimeControl(move_ms=UNTIMED_MS, start_ms=UNTIMED_MS)


class SeatClock:
    """The time that one seat has used and has left in a match."""

    def __init__(self, time_control: TimeControl) -> None:
        self.time_control = time_control
        self.bank_ms = float(time_control.bank_ms)
        self.last_charge_ms = 0.0
        self.charges: list[float] = []

    @property
    def limit_ms(self) -> float:
        """How long the next answer may take, not counting the margin.

        It is negative if the bank is overdrawn.
        """
        clock = self.time_control
        if not clock.bank_ms:
            return clock.move_ms
        return min(clock.move_ms, self.bank_ms) if clock.move_ms else self.bank_ms

    @property
    def free_ms(self) -> float:
        """How long the next answer may take before its exact time matters."""
        return 0 if self.time_control.bank_ms else self.time_control.move_ms

    def charge(self, ms: float) -> None:
        self.last_charge_ms = ms
        self.charges.append(ms)
        if self.time_control.bank_ms:
            # The bank may go negative, or else the margin would be free thinking time on every move.
            left = self.bank_ms - ms
            if left < -self.time_control.margin_ms:
                left = 0  # this overrun has cost a fault, so it is not carried over too
            self.bank_ms = left + self.time_control.increment_ms
