"""How long a bot can afford to think about one turn."""

import time
from collections.abc import Callable

from referee.v1.referee_pb2 import MatchStart, Turn

# Some time is held back for the two messages to travel, and for the bot's last step to overrun the deadline.
_SAFE_SHARE = 0.8
_TRAVEL_MS = 2.0


class Deadline:
    """The time by which a bot should stop thinking about a turn.

    Make one as `choose` begins, and think in short steps until it has `passed`. With a time bank, it allows
    the increment plus the bank divided by `decisions_left`. `timer` returns the time in seconds, and a test
    can pass a fake one.
    """

    def __init__(
        self,
        match: MatchStart,
        turn: Turn,
        *,
        decisions_left: int = 40,
        timer: Callable[[], float] = time.perf_counter,
    ) -> None:
        if decisions_left < 1:
            raise ValueError(f"decisions_left must be at least 1, not {decisions_left}")
        allowed_ms: float = turn.time_left_ms
        if match.clock.bank_ms:
            allowed_ms = min(allowed_ms, turn.bank_ms / decisions_left + match.clock.increment_ms)
        self._timer = timer
        self._end = timer() + (allowed_ms * _SAFE_SHARE - _TRAVEL_MS) / 1000

    @property
    def left_ms(self) -> float:
        return max((self._end - self._timer()) * 1000, 0.0)

    @property
    def passed(self) -> bool:
        return self._timer() >= self._end
