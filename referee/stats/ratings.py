"""Elo-scale ratings, and strengths by role, from matches in any order."""

import math
from array import array
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any, NamedTuple, Protocol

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

    @classmethod
    def centred(cls, fitted: Fit) -> "Ratings":
        return cls(fitted.centred(np.flatnonzero(fitted.deals)))

    def of(self, bot: int) -> Estimate:
        return _estimate(self.fit, bot, ELO_PER_LOGIT) if self.fit.deals[bot] else Estimate(0.0, None)

    def separated(self, better: int, worse: int) -> bool:
        margin = self.fit.margin_between(better, worse)
        return margin is not None and bool(self.fit.strengths[better] - self.fit.strengths[worse] > margin)


class RatingSource(Protocol):
    """Anything that ratings and strengths by role can be worked out from."""

    def ratings(self) -> Ratings: ...

    def roles(self, pairs: Sequence[tuple[int, int]]) -> list[tuple[Estimate, Estimate]]: ...


class DistinctMatches(NamedTuple):
    """The matches that count, in the order of their deals."""

    indexes: Integers
    deals: Integers
    seated: Integers


class RatingData:
    """The matches to compute ratings from, in compact arrays.

    All have the same table size, and bots are numbered from 0.
    """

    def __init__(self, bots: int, sides: Sequence[int], *, precise: bool = False) -> None:
        """With `precise`, points are scaled in double precision, as they are in running sums."""
        self._float: type[np.floating[Any]] = np.float64 if precise else np.float32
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
        results = self.rank_pairs(self.distinct_matches())
        return Ratings.centred(fit(results, self._bots, logistic=True, weight=pair_weight(self._sides)))

    def roles(self, pairs: Sequence[tuple[int, int]]) -> list[tuple[Estimate, Estimate]]:
        """For each bot, the points that it scores above the average, and those that it concedes below it.

        `pairs` has the seat that scored and the seat that conceded, for each number of a match's `grid`.
        """
        results = self.point_pairs(self.distinct_matches(), pairs)
        points = results.score.astype(self._float, copy=False)
        mean, scale = (
            (points.mean(dtype=float), points.std(dtype=float) or 1.0) if len(points) else (0.0, 1.0)
        )
        scaled = results._replace(score=(points - self._float(mean)) / self._float(scale))
        fitted = fit(scaled, 2 * self._bots, logistic=False)
        return role_strengths(fitted, float(scale), results.first, results.second)

    def rank_pairs(self, matches: DistinctMatches) -> PairResults:
        """Who outranked whom, for each two opponents in each match."""
        pairs = _opposed_seats(self._sides)
        first, second = map(list, zip(*pairs, strict=True))
        kept, deals, seated = matches
        ranks = np.asarray(self._ranks).reshape(-1, len(self._sides))[kept]
        scores = (np.sign(ranks[:, second] - ranks[:, first]) + 1).astype(np.float32) / 2
        return PairResults(
            deals.repeat(len(pairs)), seated[:, first].ravel(), seated[:, second].ravel(), scores.ravel()
        )

    def point_pairs(self, matches: DistinctMatches, pairs: Sequence[tuple[int, int]]) -> PairResults:
        """The points in the grids. A bot's second role is a further player, numbered after all the bots."""
        first, second = ([pair[role] - 1 for pair in pairs] for role in (0, 1))
        kept, deals, seated = matches
        points = np.asarray(self._grids).reshape(-1, len(first))[kept].ravel()
        real = ~np.isnan(points)
        columns = (deals.repeat(len(first)), seated[:, first].ravel(), seated[:, second].ravel() + self._bots)
        return PairResults._make(column[real] for column in (*columns, points))

    def distinct_matches(self, is_new: Callable[[int], bool] | None = None) -> DistinctMatches:
        """The matches that count. `is_new` can leave out a group, by its hash, for having been seen before.

        A group is the matches that one table played on one deal. Groups with identical moves count once,
        since they add no evidence.
        """
        deals, hashes = np.asarray(self._deals), np.asarray(self._history_hashes)
        seated = np.asarray(self._seated).reshape(-1, len(self._sides))
        if not len(deals):
            return DistinctMatches(deals, deals, seated)
        group_columns = (*np.sort(seated).T, deals)
        order = np.lexsort((hashes, *group_columns)).astype(np.int32)

        starts_group = np.zeros(len(order), bool)
        for column in group_columns:
            starts_group |= np.diff(column[order], prepend=-1) != 0
        group_of_match = np.cumsum(starts_group, dtype=np.int32) - 1

        group_hashes = np.add.reduceat(hashes[order], np.flatnonzero(starts_group))
        distinct, first_with_its_hash = np.unique(group_hashes, return_index=True)
        group_counts = np.zeros(len(group_hashes), bool)
        group_counts[first_with_its_hash] = list(map(is_new, distinct.tolist())) if is_new else True

        kept = order[group_counts[group_of_match]]
        return DistinctMatches(kept, deals[kept], seated[kept])


def pair_weight(sides: Sequence[int]) -> float:
    """The weight of each pair of opponents, such that a match counts as one game for each seat."""
    return len(sides) / (2 * len(_opposed_seats(sides)))


def role_strengths(
    fitted: Fit, scale: float, scorer: Integers, conceder: Integers
) -> list[tuple[Estimate, Estimate]]:
    """Each bot's two strengths, from a fit to points that were divided by `scale`, and the pairs that met."""
    bots = len(fitted.deals) // 2
    played = np.flatnonzero(fitted.deals[:bots])
    by_role = fitted.centred(played), fitted.centred(played + bots)

    # If two groups of roles never met, adding to all the strengths of one group fits just as well.
    # That is so in a gauntlet of two seats, and between two bots.
    all_are_linked = _is_connected(scorer, conceder, 2 * bots)

    def strength(bot: int, role: int) -> Estimate:
        value, margin, _ = _estimate(by_role[role], bot + role * bots, scale, digits=3)
        if bot not in played:
            return Estimate(0.0, None, determined=False)
        return Estimate(value, margin) if all_are_linked else Estimate(value, None, determined=False)

    return [(strength(bot, 0), strength(bot, 1)) for bot in range(bots)]


def _opposed_seats(sides: Sequence[int]) -> list[tuple[int, int]]:
    return [(a, b) for a, b in combinations(range(len(sides)), 2) if sides[a] != sides[b]]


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
