"""Ratings on the Elo scale, and strengths by role."""

import math
from collections.abc import Sequence

import numpy as np

from referee.stats.deal_sums import Floats, Totals
from referee.stats.estimate import UNSEEN_DEALS, Bound, Estimate
from referee.stats.fit import PRIOR, fit_linear, fit_logistic, win_chances
from referee.stats.groups import are_all_linked, reachable
from referee.stats.repeats import Sample

ELO_PER_LOGIT = 400 / math.log(10)


class Ratings:
    """The bots' ratings, with the mean of those that have played at 0.

    A margin of error is the widest of three: what the spread of the results gives, what a few unseen deals
    could change, and how far the rating moves if a clean sweep is taken at its least.
    """

    def __init__(self, wins: Totals, samples: Sequence[Sample], weight: float) -> None:
        """`wins` has 1, ½ or 0 for each two opponents in each match, which count as `weight` of a game."""
        self._samples = samples
        self._played = _by_bot(wins, wins.counts) > 0
        to_elo = ELO_PER_LOGIT * _centring(self._played)
        fitted = fit_logistic(wins, weight)
        with_upsets = _with_upsets(wins, samples)
        cautious = fitted if with_upsets is wins else fit_logistic(with_upsets, weight)
        self._fit, self._cautious = fitted.combined(to_elo), to_elo @ cautious.values
        self._least_margins = to_elo.diagonal() * _effect_of_unseen_deals(wins, cautious.values, samples)
        self._won, self._lost = _won_and_lost(wins)

    def of(self, bot: int) -> Estimate:
        if not self._played[bot]:
            return Estimate(0.0)
        margin = self._fit.margin(bot, self._samples[bot])
        return _widened(
            self._fit.values[bot], margin, self._least_margins[bot], self._cautious[bot], self._bound(bot)
        )

    def lead(self, one: int, other: int) -> Estimate:
        """How far the first bot's rating is above the second's."""
        value = self._fit.values[one] - self._fit.values[other]
        if not (self._played[one] and self._played[other]):
            return Estimate(float(value))
        return _widened(
            value,
            self._fit.margin_between(one, other, self._samples[one], self._samples[other]),
            self._least_margins[one] + self._least_margins[other],
            self._cautious[one] - self._cautious[other],
            self._bound(one),
        )

    def _bound(self, bot: int) -> Bound | None:
        if not self._lost[bot]:
            return "lower"
        return None if self._won[bot] else "upper"


def role_strengths(points: Totals, samples: Sequence[Sample]) -> list[tuple[Estimate, Estimate]]:
    """For each bot, the points that it scores above the average, and those that it concedes below it."""
    bots, fitted = len(samples), fit_linear(points, PRIOR)
    played = np.bincount(points.players[:, 0], minlength=bots) > 0
    centred = fitted.combined(np.kron(np.eye(2), _centring(played)).astype(float))

    # If two groups of roles never met, adding to all the strengths of one group fits just as well.
    # That is so in a gauntlet of two seats, and between two bots.
    is_determined = are_all_linked(points.players, 2 * bots)

    def strength(bot: int, player: int) -> Estimate:
        if not played[bot]:
            return Estimate(0.0, determined=False)
        if not is_determined:
            return Estimate(float(centred.values[player]), determined=False)
        return Estimate.around(float(centred.values[player]), centred.margin(player, samples[bot]))

    return [(strength(bot, bot), strength(bot, bots + bot)) for bot in range(bots)]


def _widened(
    value: float, margin: float | None, least_margin: float, cautious_value: float, bound: Bound | None
) -> Estimate:
    if margin is not None:
        margin = float(max(margin, least_margin, abs(value - cautious_value)))
    return Estimate.around(float(value), margin)._replace(bound=bound)


def _centring(played: np.ndarray) -> Floats:
    """The weights that measure each bot from the mean of those that have played."""
    weights: Floats = np.eye(len(played)) - played / max(played.sum(), 1)
    return weights


def _by_bot(wins: Totals, values: np.ndarray) -> Floats:
    """For each bot, the sum of these values over its contests."""
    return np.bincount(wins.players.ravel(), values.repeat(2), len(wins.products)).astype(float)


def _won_and_lost(wins: Totals) -> tuple[Floats, Floats]:
    scores = np.column_stack([wins.scores, wins.counts - wins.scores])
    won = np.bincount(wins.players.ravel(), scores.ravel(), len(wins.products)).astype(float)
    return won, _by_bot(wins, wins.counts) - won


def _effect_of_unseen_deals(wins: Totals, strengths: Floats, samples: Sequence[Sample]) -> Floats:
    """How far each strength would move if a few level deals had all been won, or all lost."""
    chances, games = win_chances(wins, strengths), _by_bot(wins, wins.counts)
    slopes = _by_bot(wins, wins.counts * chances * (1 - chances))
    unseen_games = games * UNSEEN_DEALS / np.array([sample.observations or 1 for sample in samples])
    effect: Floats = unseen_games / 2 / (slopes + PRIOR)
    return effect


def _with_upsets(wins: Totals, samples: Sequence[Sample]) -> Totals:
    """The results with a few upsets in each clean sweep, or the same object if there is none.

    A sweep is between two groups of bots, one of which never took even half a game from the other.
    """
    if not len(wins.scores):
        return wins
    first, second = wins.players.T
    scored, conceded = wins.scores > 0, wins.scores < wins.counts
    reached = reachable(
        np.append(first[scored], second[conceded]), np.append(second[scored], first[conceded]), len(samples)
    )
    group = (reached & reached.T).argmax(1)  # named by its first bot
    is_sweep = group[first] != group[second]
    if not is_sweep.any():
        return wins
    # The observations between each two groups. Two bots that both have repeats may have them together.
    table_deals_a_game = [sample.table_deals for sample in samples] / np.maximum(
        _by_bot(wins, wins.counts), 1
    )
    repeats = np.array([max(sample.repeated, default=1) for sample in samples])
    observations = wins.counts * table_deals_a_game[first] / np.minimum(repeats[first], repeats[second])
    between = np.zeros((len(samples), len(samples)))
    np.add.at(between, (group[first], group[second]), observations)
    upsets = is_sweep * UNSEEN_DEALS / ((between + between.T)[group[first], group[second]] + UNSEEN_DEALS)
    return wins._replace(scores=wins.scores + upsets * (wins.counts - 2 * wins.scores))
