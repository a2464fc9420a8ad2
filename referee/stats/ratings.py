"""Elo-scale ratings, and strengths by role, from matches in any order."""

import math
from array import array
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

import numpy as np

from referee.stats.fit import Fit, Integers, PairResults, fit

ELO_PER_LOGIT = 400 / math.log(10)


class Estimate(NamedTuple):
    """An estimated value with its margin of error."""

    value: float
    margin: float | None
    """Half the width of the 95% interval."""
    determined: bool = True
    """False if the matches cannot tell this value, however many more like them are played."""


@dataclass(frozen=True)
class Ratings:
    """The bots' ratings on the Elo scale, read from a fit."""

    fit: Fit

    def of(self, bot: int) -> Estimate:
        return _estimate(self.fit, bot, ELO_PER_LOGIT) if self.fit.deals[bot] else Estimate(0.0, None)

    def separated(self, better: int, worse: int) -> bool:
        margin = self.fit.margin_between(better, worse)
        return margin is not None and bool(self.fit.strengths[better] - self.fit.strengths[worse] > margin)


class RatingData:
    """The matches to compute ratings from, in compact arrays.

    All have the same table size, and bots are numbered from 0.
    """

    def __init__(self, bots: int, sides: Sequence[int]) -> None:
        self._bots = bots
        self._sides = sides
        self._deals, self._history_hashes = array("i"), array("q")
        self._seated, self._ranks, self._grids = array("i"), array("b"), array("f")

    def add(
        self,
        deal: int,
        history_hash: int,
        bots: Iterable[int],
        ranks: Iterable[int],
        grid: Iterable[float] = (),
    ) -> None:
        """Add one match.

        `history_hash` is equal for two matches only if the same bots made the same moves. `grid` is for a
        game with roles: for each seat in the second role, it lists what each other seat scored against it in
        the first role, with NaN for a score that should not count.
        """
        self._deals.append(deal)
        self._history_hashes.append(history_hash)
        self._seated.extend(bots)
        self._ranks.extend(ranks)
        self._grids.extend(grid)

    def ratings(self) -> Ratings:
        sides = self._sides
        pairs = [(a, b) for a, b in combinations(range(len(sides)), 2) if sides[a] != sides[b]]
        first, second = map(list, zip(*pairs, strict=True))
        kept, deals, seated = self._distinct_matches()
        ranks = np.asarray(self._ranks).reshape(-1, len(sides))[kept]
        scores = (np.sign(ranks[:, second] - ranks[:, first]) + 1).astype(np.float32) / 2
        results = PairResults(
            deals.repeat(len(pairs)), seated[:, first].ravel(), seated[:, second].ravel(), scores.ravel()
        )
        fitted = fit(results, self._bots, logistic=True, weight=len(sides) / (2 * len(pairs)))
        return Ratings(fitted.centred(np.flatnonzero(fitted.deals)))

    def roles(self, pairs: Sequence[tuple[int, int]]) -> list[tuple[Estimate, Estimate]]:
        """For each bot, the points that it scores above the average, and those that it concedes below it.

        `pairs` has the seat that scored and the seat that conceded, for each number of a match's `grid`.
        """
        bots = self._bots
        first, second = ([pair[role] - 1 for pair in pairs] for role in (0, 1))
        kept, deals, seated = self._distinct_matches()
        points = np.asarray(self._grids).reshape(-1, len(first))[kept].ravel()
        real = ~np.isnan(points)
        points = points[real]
        mean, scale = (
            (points.mean(dtype=float), points.std(dtype=float) or 1.0) if len(points) else (0.0, 1.0)
        )
        columns = (deals.repeat(len(first)), seated[:, first].ravel(), seated[:, second].ravel() + bots)
        deal, scorer, conceder = (column[real] for column in columns)
        fitted = fit(
            PairResults(deal, scorer, conceder, (points - np.float32(mean)) / np.float32(scale)),
            2 * bots,
            logistic=False,
        )
        played = np.flatnonzero(fitted.deals[:bots])
        by_role = fitted.centred(played), fitted.centred(played + bots)

        # If two groups of roles never met, adding to all the strengths of one group fits just as well.
        # That is so in a gauntlet of two seats, and between two bots.
        all_are_linked = _is_connected(scorer, conceder, 2 * bots)

        def strength(bot: int, role: int) -> Estimate:
            value, margin, _ = _estimate(by_role[role], bot + role * bots, float(scale), digits=3)
            if bot not in played:
                return Estimate(0.0, None, determined=False)
            return Estimate(value, margin) if all_are_linked else Estimate(value, None, determined=False)

        return [(strength(bot, 0), strength(bot, 1)) for bot in range(bots)]

    def _distinct_matches(self) -> tuple[Integers, Integers, Integers]:
        """The indexes of the matches that count, in the order of their deals, with their deals and bots.

        A group is the matches that one table played on one deal. Groups with identical moves count once,
        since they add no evidence.
        """
        deals, hashes = np.asarray(self._deals), np.asarray(self._history_hashes)
        seated = np.asarray(self._seated).reshape(-1, len(self._sides))
        if not len(deals):
            return deals, deals, seated
        group_columns = (*np.sort(seated).T, deals)
        order = np.lexsort((hashes, *group_columns)).astype(np.int32)

        starts_group = np.zeros(len(order), bool)
        for column in group_columns:
            starts_group |= np.diff(column[order], prepend=-1) != 0
        group_of_match = np.cumsum(starts_group, dtype=np.int32) - 1

        group_hashes = np.add.reduceat(hashes[order], np.flatnonzero(starts_group))
        _, first_with_its_hash = np.unique(group_hashes, return_index=True)
        group_counts = np.zeros(len(group_hashes), bool)
        group_counts[first_with_its_hash] = True

        kept = order[group_counts[group_of_match]]
        return kept, deals[kept], seated[kept]


def _is_connected(first: Integers, second: Integers, players: int) -> bool:
    """Whether a chain of these pairs links every two players that are in any of them."""
    met = np.zeros((players, players), bool)
    met[first, second] = met[second, first] = True
    reached = np.zeros(players, bool)
    reached[first[:1]] = True
    while (further := met[reached].any(0) & ~reached).any():
        reached |= further
    return bool((reached == met.any(0)).all())


def _estimate(fitted: Fit, player: int, scale: float, digits: int = 1) -> Estimate:
    margin = fitted.margin(player)
    value = round(float(fitted.strengths[player]) * scale, digits) + 0.0  # never -0.0
    return Estimate(value, None if margin is None else round(margin * scale, digits))
