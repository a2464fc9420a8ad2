"""An estimate with its 95% interval, and the rules that every such interval follows."""

import math
from typing import Literal, NamedTuple

Interval = tuple[float, float]
Bound = Literal["lower", "upper"]

FEWEST_DEALS = 5
"""With fewer independent deals there is no interval."""

UNSEEN_DEALS = 2
"""Every interval is wide enough for this many more deals to end in the most extreme way.

The spread of the results says nothing of an outcome that is too rare to have come up yet. This is the
"add two" of Agresti and Coull, which a 95% interval needs.
"""


class Estimate(NamedTuple):
    """An estimated value."""

    value: float
    interval: Interval | None = None
    """None if there are too few independent deals to tell."""
    bound: Bound | None = None
    """After a clean sweep only one end of the interval is known. This says which."""
    determined: bool = True
    """False if the matches cannot tell this value, however many more like them are played."""

    @classmethod
    def around(cls, value: float, margin: float | None) -> "Estimate":
        return cls(value, None if margin is None else (value - margin, value + margin))

    @property
    def margin(self) -> float | None:
        """Half the width of the interval."""
        return self.interval and (self.interval[1] - self.interval[0]) / 2

    @property
    def is_above_zero(self) -> bool:
        """Whether it is, with 95% confidence."""
        return self.interval is not None and self.interval[0] > 0

    @property
    def is_below_zero(self) -> bool:
        return self.interval is not None and self.interval[1] < 0

    def rounded(self, digits: int) -> "Estimate":
        def round_off(number: float) -> float:
            return round(number, digits) + 0.0  # never -0.0

        interval = self.interval and (round_off(self.interval[0]), round_off(self.interval[1]))
        return self._replace(value=round_off(self.value), interval=interval)


def margin_of_error(variance: float, deals: float) -> float | None:
    """Half the width of the 95% interval, for a variance that was measured on that many independent deals."""
    if deals < FEWEST_DEALS:
        return None
    return student_t(deals - 1) * math.sqrt(max(variance, 0) * deals / (deals - 1))


def student_t(freedom: float) -> float:
    """The 97.5% quantile of Student's t distribution, by Fisher's expansion.

    From 4 degrees of freedom up it is accurate to 0.001.
    """
    z = 1.959963984540054
    terms = (
        (z**3 + z) / 4,
        (5 * z**5 + 16 * z**3 + 3 * z) / 96,
        (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
        (79 * z**9 + 776 * z**7 + 1482 * z**5 - 1920 * z**3 - 945 * z) / 92160,
    )
    return z + sum(term / float(freedom) ** power for power, term in enumerate(terms, 1))
