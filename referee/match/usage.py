"""The tokens that a language model uses, and what they cost."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from referee.game.contract import Json
from referee.match.encoding import JsonEncoding, Key


@dataclass(frozen=True)
class Usage:
    """The tokens of some requests, and how many of those asked again for a move."""

    input_tokens: int = 0
    output_tokens: int = 0
    retries: int = 0

    @property
    def tokens(self) -> int:
        return self.input_tokens + self.output_tokens

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(
            self.input_tokens + other.input_tokens,
            self.output_tokens + other.output_tokens,
            self.retries + other.retries,
        )

    def __mul__(self, times: float) -> "Usage":
        return Usage(
            round(self.input_tokens * times), round(self.output_tokens * times), round(self.retries * times)
        )


USAGE_ENCODING = JsonEncoding(
    Usage,
    Key("input_tokens", "input_tokens", int),
    Key("output_tokens", "output_tokens", int),
    Key("retries", "retries", int),
)


SeatUsages = tuple[Usage | None, ...]
"""Each seat's usage in a match, or None for a seat with no model. It is empty if no seat has one."""


def usages_to_json(usages: SeatUsages) -> list[Json | None]:
    return [USAGE_ENCODING.encode(usage) if usage else None for usage in usages]


def usages_from_json(data: Iterable[Json | None]) -> SeatUsages:
    return tuple([None if item is None else USAGE_ENCODING.decode(item) for item in data])


class Prices(NamedTuple):
    """What a million tokens cost, in the user's currency."""

    input: float
    output: float

    def cost(self, usage: Usage) -> float:
        return (usage.input_tokens * self.input + usage.output_tokens * self.output) / 1_000_000


def cost_text(cost: float) -> str:
    """Two decimals, or as many as it takes to show two digits of a small cost."""
    decimals = 1 - math.floor(math.log10(cost)) if 0 < cost < 0.1 else 2
    return f"{cost:,.{decimals}f}"
