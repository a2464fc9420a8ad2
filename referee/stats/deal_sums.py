"""Sums over deals that give the same fit as the scores themselves, however many deals there are.

A match gives scores in several contests, such as "seat 1 outranked seat 2". A contest is between players: the
one who scores, and those that it scores against. A player is a bot in one of its roles.

A deal's residuals are its players' net scores less what the fit expects. What the fit expects depends only on
the deal's shape: which contests it had, and how often. So the covariance of the residuals follows from the
products of the net scores, summed over all deals, and from the scores summed by shape.
"""

from array import array
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.integer[Any]]

Seatings = tuple[tuple[int, ...], ...]
"""The matches of a deal. Each lists its bots' numbers by seat."""


class Contests(NamedTuple):
    """The contests of one match."""

    seats: Sequence[Sequence[int]]
    """For each contest, the index of the seat that scores, and then of those that it scores against."""
    roles: int = 1
    """With 2, a bot's strength when it is scored against is apart from its strength when it scores."""


@dataclass
class _Shape:
    """The deals that had the same contests."""

    players: Integers
    """A row for each different contest."""
    times: Integers
    """How often each is in one deal."""
    deals: int
    scores: Floats
    """Each contest's scores, summed over the deals."""


class Totals(NamedTuple):
    """All that a fit needs. The first four arrays have an item for each contest of each shape."""

    players: Integers
    times: Integers
    scores: Floats
    shape: Integers
    deals: Integers
    """How many deals had each shape."""
    products: Floats
    """For each two players, the product of their net scores in a deal, summed over the deals."""
    squares: float
    """The sum of the squares of all the scores."""

    @property
    def counts(self) -> Integers:
        """How many scores each of `scores` is the sum of."""
        return self.times * self.deals[self.shape]


class DealSums:
    """The sums of one kind of score. Bots are numbered from 0, and their second roles follow them all."""

    def __init__(self, bots: int, contests: Contests) -> None:
        self._bots, self._roles = bots, contests.roles
        self._seats = np.array(contests.seats)
        self._shapes: dict[bytes, _Shape] = {}
        self._products = np.zeros((contests.roles * bots, contests.roles * bots))
        self._squares = 0.0
        self._waiting: dict[Seatings, array[float]] = {}
        """Deals that are seated alike are summed together, which is much quicker than one by one."""

    def add(self, seatings: Seatings, scores: Iterable[float]) -> None:
        """Add a whole deal. `scores` has each contest of its first match, then of its second, and so on."""
        if seatings:
            self._waiting.setdefault(seatings, array("d")).extend(scores)

    def merge(self, other: "DealSums", numbers: Sequence[int]) -> None:
        """Add the sums of other deals. `numbers` has the number here of each of their bots."""
        other._sum_waiting()
        if not other._shapes:
            return
        own = np.array([number + role * self._bots for role in range(self._roles) for number in numbers], int)
        for shape in other._shapes.values():
            self._add_shape(_Shape(own[shape.players], shape.times, shape.deals, shape.scores))
        self._products[own[:, None], own] += other._products
        self._squares += other._squares

    def totals(self) -> Totals:
        self._sum_waiting()
        shapes, no_contests = self._shapes.values(), np.zeros((0, self._seats.shape[1]), int)
        return Totals(
            players=np.concatenate([no_contests, *(shape.players for shape in shapes)]),
            times=np.concatenate([np.zeros(0, int), *(shape.times for shape in shapes)]),
            scores=np.concatenate([np.zeros(0), *(shape.scores for shape in shapes)]),
            shape=np.arange(len(shapes)).repeat([len(shape.times) for shape in shapes]),
            deals=np.array([shape.deals for shape in shapes], int),
            products=self._products,
            squares=self._squares,
        )

    def to_json(self) -> dict[str, Any]:
        totals = self.totals()
        return {name: np.ravel(values).tolist() for name, values in totals._asdict().items()}

    def load_json(self, data: dict[str, Any]) -> None:
        """Fill new sums with what `to_json` gave for the same bots and contests."""
        players = np.array(data["players"], int).reshape(-1, self._seats.shape[1])
        times, scores = np.array(data["times"], int), np.array(data["scores"], float)
        starts = np.searchsorted(data["shape"], range(len(data["deals"]) + 1)).tolist()
        for index, deals in enumerate(data["deals"]):
            own = slice(starts[index], starts[index + 1])
            self._add_shape(_Shape(players[own], times[own], deals, scores[own]))
        self._products = np.array(data["products"], float).reshape(self._products.shape)
        (self._squares,) = data["squares"]

    def _sum_waiting(self) -> None:
        for seatings, waiting in self._waiting.items():
            players = np.array(seatings)[:, self._seats].reshape(-1, self._seats.shape[1])
            players[:, 1:] += (self._roles - 1) * self._bots
            scores = np.asarray(waiting).reshape(-1, len(players))  # a row for each deal
            self._squares += float(np.square(scores).sum())

            present, columns = np.unique(players, return_inverse=True)
            deal = np.arange(len(scores)).repeat(len(players))
            columns = np.tile(columns.reshape(players.shape), (len(scores), 1))
            net = net_scores(columns, scores.ravel(), deal, (len(scores), len(present)))
            self._products[present[:, None], present] += net.T @ net

            order = np.lexsort(players.T)
            players, summed = players[order], scores.sum(0)[order]
            firsts = np.flatnonzero(np.diff(players, axis=0, prepend=-1).any(1))  # of each different contest
            times = np.diff(firsts, append=len(players))
            self._add_shape(_Shape(players[firsts], times, len(scores), np.add.reduceat(summed, firsts)))
        self._waiting.clear()

    def _add_shape(self, new: _Shape) -> None:
        known = self._shapes.setdefault(new.players.tobytes() + new.times.tobytes(), new)
        if known is not new:
            known.deals += new.deals
            known.scores = known.scores + new.scores


def net_scores(players: Integers, scores: Floats, group: Integers, size: tuple[int, int]) -> Floats:
    """For each group of contests and each player, what it scored less what was scored against it."""
    net = np.zeros(size[0] * size[1])
    for column, sign in zip(players.T, signs(players), strict=True):
        net += sign * np.bincount(group * size[1] + column, scores, len(net))
    return net.reshape(size)


def signs(players: Integers) -> list[int]:
    """How each of a contest's players counts towards its expected score."""
    return [1] + [-1] * (players.shape[1] - 1)
