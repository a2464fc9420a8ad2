"""One bot's own clock, or its limit on depth or nodes."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple, Self

from referee.match.clock import UNTIMED_MS, TimeControl
from referee.match.encoding import JsonEncoding, Key

TYPED_KEYS = ("move_ms", "bank_ms", "increment_ms", "depth", "nodes")
"""The limits that a user may write after a bot's name, as in `mine,move_ms=50`."""

ENGINE_TIMEOUT_MS = 60_000


class ThinkingLimits(NamedTuple):
    """How long and how far one bot may think. A part that is None is as the match has it."""

    move_ms: int | None = None
    bank_ms: int | None = None
    increment_ms: int | None = None
    depth: int | None = None
    nodes: int | None = None
    """The bot is told `depth` and `nodes`. Only the clock can be enforced."""
    timeout_ms: int | None = None
    """If set, the bot plays without a clock, and only a turn of this length is taken for a hang."""

    @property
    def has_own_clock(self) -> bool:
        return (self.move_ms, self.bank_ms, self.increment_ms) != (None, None, None)

    @property
    def is_untimed(self) -> bool:
        return self.timeout_ms is not None

    def for_engine(self) -> Self:
        """An engine with a fixed depth or number of nodes has no clock, unless it is given its own."""
        if self.has_own_clock or not (self.depth or self.nodes):
            return self
        return self._replace(timeout_ms=ENGINE_TIMEOUT_MS)

    def without_clock(self) -> Self:
        """For a player whose seat ends a hang by itself. A clock of its own still holds."""
        return self if self.has_own_clock else self._replace(timeout_ms=UNTIMED_MS)

    def time_control(self, shared: TimeControl) -> TimeControl:
        """The bot's clock, in a match whose other bots have the `shared` one."""
        if self.timeout_ms is not None:
            longest_ms = max(self.timeout_ms, shared.move_ms, shared.bank_ms)
            return replace(shared, move_ms=longest_ms, bank_ms=0, increment_ms=0)
        if not self.has_own_clock:
            return shared
        bank_ms = shared.bank_ms if self.bank_ms is None else self.bank_ms
        increment_ms = shared.increment_ms if self.increment_ms is None else self.increment_ms
        if self.move_ms:
            move_ms = self.move_ms
        elif bank_ms:
            move_ms = shared.move_ms if shared.bank_ms else 0  # a bank takes the place of a clock by the move
        else:
            move_ms = shared.move_ms or TimeControl.move_ms
        return replace(shared, move_ms=move_ms, bank_ms=bank_ms, increment_ms=increment_ms if bank_ms else 0)

    def typed(self) -> dict[str, int]:
        """The limits that the user gave."""
        return {key: value for key in TYPED_KEYS if (value := getattr(self, key)) is not None}


def limits_to_show(name: str, typed: Mapping[str, int]) -> str:
    """Those of a bot's limits that its name does not spell out already, such as `move_ms=50, depth=6`."""
    words = re.split(r"[\s,()]+", name)
    return ", ".join(limit for key, value in typed.items() if (limit := f"{key}={value}") not in words)


def with_limits(name: str, typed: Mapping[str, int]) -> str:
    """A bot's name for a reader, such as `six (depth=6)`."""
    shown = limits_to_show(name, typed)
    return f"{name} ({shown})" if shown else name


NO_LIMITS = ThinkingLimits()

THINKING_LIMITS_ENCODING = JsonEncoding(
    ThinkingLimits,
    Key("move_ms", "move_ms", int | None, omitted_value=None),
    Key("bank_ms", "bank_ms", int | None, omitted_value=None),
    Key("increment_ms", "increment_ms", int | None, omitted_value=None),
    Key("depth", "depth", int | None, omitted_value=None),
    Key("nodes", "nodes", int | None, omitted_value=None),
    Key("timeout_ms", "timeout_ms", int | None, omitted_value=None),
)
