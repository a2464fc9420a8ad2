"""The scale of the site's charts."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

from referee.game.payoffs import RankBy
from referee.stats.estimate import Estimate


@dataclass(frozen=True)
class Scale:
    """A chart's axis: its bounds, and the step between its ticks."""

    low: float
    high: float
    step: float

    @classmethod
    def around(cls, estimates: Iterable[Estimate], rank_by: RankBy) -> "Scale":
        """A scale that includes every value with its interval. Ratings are always shown around zero."""
        values = [end for own in estimates for end in own.interval or [own.value]]
        if rank_by == "wins":
            values += [-10, 10]
        elif len(set(values)) < 2:
            values = [sum(values[:1]) - 1, sum(values[:1]) + 1]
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

    def includes(self, value: float) -> bool:
        return self.low <= value <= self.high

    def percent(self, value: float) -> float:
        return round(100 * (value - self.low) / (self.high - self.low), 2)
