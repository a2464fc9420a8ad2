"""Simultaneous perturbation stochastic approximation (SPSA), which finds good values from noisy matches.

For each pair of matches, every parameter is moved up or down at random. The bot with those changes plays the
bot with the opposite ones, and the values take a small step towards the winner's.

Fishtest does the same, but asks for the sizes of the changes and of the steps. Here a change is a share of
the parameter's range, and a step is measured against the spread of the results, so neither has a unit.

A whole number moves by fractions like any other, but only whole values near it are played.
"""

import math
import random
from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

VERSION = 1
"""It must rise whenever the same results would lead to other values, since a resumed run works them out."""

# The usual exponents, with which the steps and the changes shrink, and the usual delay before the steps do.
_STEP_DECAY, _CHANGE_DECAY, _DELAY = 0.602, 0.101, 0.1
# These three were chosen on simulations like those in tests/stats/test_spsa.py.
_LAST_CHANGE = 0.2
"""As a share of the range. Less drowns in the noise, and more misses a peak that is steeper on one side."""
_LAST_STEP = 0.09
"""Divided by the root of the number of pairs, this is the step for a result of the usual size."""
_BATCH = 1.1
"""Times the root of the number of pairs. So a batch moves the values as far in a long run as in a short."""
_NEIGHBOURS = 0.25
"""The share of pairs in which a whole number meets the next one, however wide its range."""
_JITTER = 0.25
"""How far a whole number is shifted before it is rounded, so that both of its neighbours are tried."""
_NARROW_RANGE = 8
"""A whole number with a narrower range takes the steps that it would have with this one."""
_LONGEST_MOVE = 0.6
"""How far one batch may move such a number."""

Values = dict[str, float]


class Range(NamedTuple):
    """The least and the greatest value of a parameter, and whether it takes only whole numbers."""

    low: float
    high: float
    is_whole: bool = False

    @property
    def step_scale(self) -> float:
        """How many times longer than usual the steps are, so that the next whole number is within reach."""
        return max(1.0, _NARROW_RANGE / (self.high - self.low)) if self.is_whole else 1.0

    def moved(self, before: float, after: float) -> float:
        """The share that a batch leads to. Long steps are cut short, or they could jump the best number."""
        if self.step_scale > 1:
            reach = _LONGEST_MOVE / (self.high - self.low)
            after = min(max(after, before - reach), before + reach)
        return min(max(after, 0.0), 1.0)

    def share_of(self, value: float) -> float:
        return (value - self.low) / (self.high - self.low)

    def value_at(self, share: float) -> float:
        return self.clip(self.low + share * (self.high - self.low))

    def clip(self, value: float) -> float:
        return min(max(value, self.low), self.high)

    def rounded(self, value: float) -> float:
        """To a whole number, or else to a thousandth of the range, which is finer than matches can tell."""
        digits = 0 if self.is_whole else 3 - math.floor(math.log10(self.high - self.low))
        return self.clip(round(value, digits)) + 0.0

    def whole_values_around(
        self, share: float, offset: float, generator: random.Random
    ) -> tuple[float, float]:
        """Two different whole values, the lower first, that lie about `offset` to either side of `share`."""
        usual_gap = max(1, round(2 * offset * (self.high - self.low)))
        gap = 1 if generator.random() < _NEIGHBOURS else usual_gap
        middle = self.value_at(share) + generator.uniform(-_JITTER, _JITTER)
        lower = min(self.rounded(middle - gap / 2), self.high - gap)
        return lower, lower + gap


class Spsa:
    """The state of a search. Play the pairs of `batch` with `opponents`, and give their results to `update`.

    The same seed and results always give the same course.
    """

    def __init__(
        self, ranges: Mapping[str, Range], start: Mapping[str, float], pairs: int, seed: str
    ) -> None:
        self.ranges = ranges
        self.pairs = pairs
        self.played = 0
        self.course: list[tuple[int, Values]] = [(0, {name: start[name] for name in ranges})]
        """The number of pairs played and the values, at the start and after each batch."""
        self._seed = seed
        self._shares = {name: ranges[name].share_of(start[name]) for name in ranges}
        self._squared_leads = 0.0

    @property
    def batch(self) -> range:
        """The numbers of the pairs to play next, counted from 1. It is empty once all are played."""
        size = math.ceil(_BATCH * math.sqrt(self.pairs))
        return range(self.played + 1, min(self.played + size, self.pairs) + 1)

    @property
    def has_moved(self) -> bool:
        """Whether any pair had a winner."""
        return self._squared_leads > 0

    @property
    def best(self) -> Values:
        """The mean of the values over the later half of the course, which has less noise than the last."""
        if not self.has_moved:
            return self.course[0][1]
        later = [values for played, values in self.course if 2 * played > self.played]
        return {
            name: limits.rounded(fmean(values[name] for values in later))
            for name, limits in self.ranges.items()
        }

    def opponents(self, pair: int) -> tuple[Values, Values]:
        """The two sets of values that meet in a pair of the present batch."""
        change = _LAST_CHANGE * (self.pairs / self.batch[-1]) ** _CHANGE_DECAY
        plus, minus = {}, {}
        for name, sign in self._signs(pair).items():
            limits, share = self.ranges[name], self._shares[name]
            # A change that the range cuts off on one side would push the value towards that end. So near an
            # end the change is smaller, but never so small that the value could not leave.
            offset = min(change, max(min(share, 1 - share), change / 2))
            if limits.is_whole:
                generator = random.Random(f"{name} in pair {pair} of {self._seed}")
                lower, higher = limits.whole_values_around(share, offset, generator)
            else:
                lower, higher = limits.value_at(share - offset), limits.value_at(share + offset)
            plus[name], minus[name] = (higher, lower) if sign > 0 else (lower, higher)
        return plus, minus

    def update(self, leads: Sequence[float]) -> None:
        """For each pair of the batch, `leads` has how far the first opponent was ahead, in any unit."""
        batch = self.batch
        self.played = batch[-1]
        self._squared_leads += sum(lead**2 for lead in leads)
        if self.has_moved:
            spread = math.sqrt(self._squared_leads / self.played)
            decay = ((1 + _DELAY) / (self.played / self.pairs + _DELAY)) ** _STEP_DECAY
            step = _LAST_STEP / math.sqrt(self.pairs) * decay / spread
            shares = dict(self._shares)
            for pair, lead in zip(batch, leads, strict=True):
                for name, sign in self._signs(pair).items():
                    shares[name] += step * lead * sign * self.ranges[name].step_scale
            self._shares = {
                name: self.ranges[name].moved(self._shares[name], shares[name]) for name in shares
            }
        values = {name: self.ranges[name].value_at(share) for name, share in self._shares.items()}
        self.course.append((self.played, values))

    def _signs(self, pair: int) -> dict[str, int]:
        generator = random.Random(f"pair {pair} of {self._seed}")
        return {name: 1 if generator.random() < 0.5 else -1 for name in self.ranges}
