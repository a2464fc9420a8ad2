"""Sums over deals that give the same fit as the results themselves, however many deals there are.

A deal's residuals are its players' net scores less what the fit expects. What the fit expects depends only on
the deal's shape: which pairs met, and how often. So the covariance of the residuals follows from the products
of the net scores, summed over all deals, and from the scores summed by shape.
"""

from collections import Counter, defaultdict
from itertools import groupby, product
from typing import TypedDict

import numpy as np

from referee.stats.fit import Fit, Floats, Integers, PairResults, fit_totals


class DealSums(TypedDict):
    """Plain JSON, in which the sums of two sets of deals add up number by number."""

    shapes: dict[str, list[float]]
    """A shape lists "first second count" for each pair. It maps to its deals, then each pair's score."""
    products: dict[str, float]
    """By "one other": the product of those two players' net scores in a deal."""
    squares: float
    """The squares of the scores."""


def sum_deals(pairs: PairResults) -> DealSums:
    sums = DealSums(shapes={}, products={}, squares=float(np.square(pairs.score, dtype=float).sum()))
    rows = zip(*(column.tolist() for column in pairs), strict=True)
    for _, results in groupby(rows, lambda row: row[0]):
        met = Counter[tuple[int, int]]()
        scored, net = defaultdict[tuple[int, int], float](float), defaultdict[int, float](float)
        for _, first, second, score in results:
            met[first, second] += 1
            scored[first, second] += score
            net[first] += score
            net[second] -= score
        ordered = sorted(met)
        shape = " ".join(f"{first} {second} {met[first, second]}" for first, second in ordered)
        totals = sums["shapes"].setdefault(shape, [0.0] * (1 + len(ordered)))
        for index, value in enumerate([1, *(scored[pair] for pair in ordered)]):
            totals[index] += value
        for one, other in product(net, repeat=2):
            key = f"{one} {other}"
            sums["products"][key] = sums["products"].get(key, 0.0) + net[one] * net[other]
    return sums


class SummedPairs:
    """`DealSums` as arrays, with an item for each pair of each shape."""

    def __init__(self, sums: DealSums, index_of: Integers, players: int) -> None:
        """`index_of` maps the players' numbers in `sums` to their indexes in the fit."""
        shapes = sums["shapes"].values()
        first, second, self._count = _integers(" ".join(sums["shapes"])).reshape(-1, 3).T
        self.first, self.second = index_of[first], index_of[second]
        self._players = players
        self._deals = np.array([totals[0] for totals in shapes], float)
        self._shape = np.repeat(np.arange(len(shapes)), np.array([len(own) - 1 for own in shapes], int))
        self._score = np.array([score for totals in shapes for score in totals[1:]], float)
        self._met = self._count * self._deals[self._shape]
        self._squares = sums["squares"]
        one, other = index_of[_integers(" ".join(sums["products"]))].reshape(-1, 2).T
        self._products = np.zeros((players, players))
        self._products[one, other] = list(sums["products"].values())

    def mean_and_scale(self) -> tuple[float, float]:
        """The scores' mean and standard deviation. The latter is 1 if they are all the same."""
        if not (count := self._met.sum()):
            return 0.0, 1.0
        mean, mean_square = self._score.sum() / count, self._squares / count
        variance = mean_square - mean**2
        return float(mean), float(np.sqrt(variance)) if variance > 1e-12 * mean_square else 1.0

    def fit(self, *, logistic: bool, weight: float = 1.0, mean: float = 0.0, scale: float = 1.0) -> Fit:
        """What `fit` gives for the same results, with `(score - mean) / scale` as each score."""
        met, scored = np.zeros((2, self._players, self._players))
        np.add.at(met, (self.first, self.second), weight * self._met)
        np.add.at(scored, (self.first, self.second), weight * (self._score - mean * self._met) / scale)

        def residual_covariance(expected: Floats) -> tuple[Floats, Integers]:
            due = self._net(self._count * (mean + scale * expected[self.first, self.second]))
            mixed = self._net(self._score).T @ due
            covariance = self._products - mixed - mixed.T + (due.T * self._deals) @ due
            present = np.zeros(due.shape, bool)
            present[self._shape, self.first] = present[self._shape, self.second] = True
            return covariance * (weight / scale) ** 2, (self._deals @ present).astype(int)

        return fit_totals(met, scored, residual_covariance, logistic=logistic)

    def _net(self, scores: Floats) -> Floats:
        """For each shape and player, what it scored less what was scored against it."""
        net = np.zeros((len(self._deals), self._players))
        np.add.at(net, (self._shape, self.first), scores)
        np.add.at(net, (self._shape, self.second), -scores)
        return net


def _integers(text: str) -> Integers:
    return np.fromstring(text, int, sep=" ")
