"""The scale of the site's charts."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Scale:
    """A chart's axis: its bounds, and the step between its ticks."""

    low: float
    high: float
    step: float

    @classmethod
    def around(cls, estimates: Iterable[tuple[float, Sequence[float] | None]]) -> "Scale":
        """A scale that includes zero, and every value with its interval."""
        values = [-10, 10, *(end for value, interval in estimates for end in interval or [value])]
        rough = (max(values) - min(values)) / 6
        power = 10 ** math.floor(math.log10(rough))
        step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough)
        return cls(min(values) - rough / 5, max(values) + rough / 5, step)

    @property
    def ticks(self) -> list[float]:
        return [
            n * self.step
            for n in range(math.ceil(self.low / self.step), math.floor(self.high / self.step) + 1)
        ]

    def percent(self, value: float) -> float:
        return round(100 * (value - self.low) / (self.high - self.low), 2)
