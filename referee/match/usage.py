"""The tokens that a language model uses, and what they cost."""

from dataclasses import dataclass
from typing import NamedTuple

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


class Prices(NamedTuple):
    """What a million tokens cost, in the user's currency."""

    input: float
    output: float

    def cost(self, usage: Usage) -> float:
        return (usage.input_tokens * self.input + usage.output_tokens * self.output) / 1_000_000


def cost_text(cost: float) -> str:
    """Two decimals, or four for a cost that those would hide."""
    return f"{cost:,.2f}" if cost >= 1 or not cost else f"{cost:.4f}"
