"""What some matches of a ladder add up to, as plain JSON, and the standings that follow from it."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypedDict

import numpy as np

from referee.game.contract import Rules
from referee.match.record import Result
from referee.report.match_index import MOST_FAULTS, time_steps
from referee.stats.deal_sums import DealSums, SummedPairs, sum_deals
from referee.stats.fit import PairResults
from referee.stats.ratings import Estimate, RatingData, Ratings, pair_weight, role_strengths
from referee.tournament.standings import Scoreboard

_BOARD_COUNTS = ("matches", "unsandboxed_matches", "stalled_matches")
_ROW_COUNTS = ("matches", "lost_by_all", "wins", "decisions", "thinking_ms")
RANKS, POINTS, ADJUSTED = "ranks", "points", "adjusted"


class Sums(TypedDict):
    """The sums of one lineup, or of all those that count. Bots go by their names."""

    counts: dict[str, int]
    rows: dict[str, dict[str, Any]]
    fits: dict[str, DealSums]
    """Here a player is twice its bot's number in the store, plus 1 in the second of a game's roles."""
    longest_ms: dict[str, float]
    first_faults: dict[str, list[int]]
    """The positions of each bot's first matches with a fault."""


def no_sums() -> Sums:
    return Sums(counts={}, rows={}, fits={}, longest_ms={}, first_faults={})


def sum_matches(
    rules: Rules,
    numbers: Mapping[str, int],
    results: Mapping[int, Result],
    adjusted: RatingData | None,
    is_new: Callable[[str, int], bool],
) -> Sums:
    """Add up whole deals of one lineup. `numbers` has its bots, and `results` is by position.

    `adjusted` has the same matches with their luck taken out. `is_new` is given a kind of sum and the hash of
    a deal's moves, and says whether no earlier deal had them.
    """
    board, sums = Scoreboard(rules, list(numbers)), no_sums()
    board.add_all(results.values())
    sums["counts"] = {name: getattr(board, name) for name in _BOARD_COUNTS}
    for bot, row in board.rows.items():
        sums["longest_ms"][bot] = row.longest_ms
        sums["rows"][bot] = {name: getattr(row, name) for name in _ROW_COUNTS} | {
            "against": row.against,
            "by_seat": {str(seat): counts for seat, counts in row.by_seat.items()},
            "faults": row.faults,
            "totals": row.totals,
            "time_steps": Counter(),
        }
    for position, result in results.items():
        for bot, step in time_steps(result).items():
            sums["rows"][bot]["time_steps"][str(step)] += 1
        for bot in {result.bots[fault.seat - 1] for fault in result.faults}:
            sums["first_faults"].setdefault(bot, []).append(position)

    players = np.array([2 * number + role for role in (0, 1) for number in numbers.values()])

    def summed(pairs: PairResults) -> DealSums:
        return sum_deals(pairs._replace(first=players[pairs.first], second=players[pairs.second]))

    data = board.rating_data
    kept = data.distinct_matches(lambda moves: is_new(RANKS, moves))
    sums["fits"][RANKS] = summed(data.rank_pairs(kept))
    if rules.roles:
        sums["fits"][POINTS] = summed(data.point_pairs(kept, rules.role_pairs))
    if adjusted:
        kept = adjusted.distinct_matches(lambda moves: is_new(ADJUSTED, moves))
        sums["fits"][ADJUSTED] = summed(adjusted.point_pairs(kept, rules.role_pairs))
    return sums


def add_sums(total: Sums, part: Sums) -> None:
    _add_numbers(total["counts"], part["counts"])
    _add_numbers(total["rows"], part["rows"])
    _add_numbers(total["fits"], part["fits"])
    for bot, longest_ms in part["longest_ms"].items():
        total["longest_ms"][bot] = max(total["longest_ms"].get(bot, 0.0), longest_ms)
    for bot, positions in part["first_faults"].items():
        total["first_faults"][bot] = sorted([*total["first_faults"].get(bot, ()), *positions])[:MOST_FAULTS]


def _add_numbers(total: dict[str, Any], part: Mapping[str, Any]) -> None:
    for key, value in part.items():
        if isinstance(value, dict):
            _add_numbers(total.setdefault(key, {}), value)
        elif key not in total:
            total[key] = value  # no list is ever changed in place, so it can be shared
        elif isinstance(value, list):
            total[key] = [one + other for one, other in zip(total[key], value, strict=True)]
        else:
            total[key] += value


class SummedRatings:
    """The ratings and strengths that `RatingData` would give for the matches in some sums."""

    def __init__(self, sums: Sums, rules: Rules, numbers: Sequence[int], points: str = POINTS) -> None:
        """`numbers` has each bot's number in the store. `points` names the sums that `roles` uses."""
        self._fits, self._rules, self._bots, self._points = sums["fits"], rules, len(numbers), points
        self._index_of = np.zeros(2 * max(numbers, default=0) + 2, int)
        self._index_of[[2 * number + role for role in (0, 1) for number in numbers]] = range(2 * len(numbers))

    def ratings(self) -> Ratings:
        pairs = self._pairs(RANKS, self._bots)
        return Ratings.centred(pairs.fit(logistic=True, weight=pair_weight(self._rules.sides)))

    def roles(self, pairs: Sequence[tuple[int, int]]) -> list[tuple[Estimate, Estimate]]:
        points = self._pairs(self._points, 2 * self._bots)
        mean, scale = points.mean_and_scale()
        fitted = points.fit(logistic=False, mean=mean, scale=scale)
        return role_strengths(fitted, scale, points.first, points.second)

    def _pairs(self, kind: str, players: int) -> SummedPairs:
        sums = self._fits.get(kind) or DealSums(shapes={}, products={}, squares=0.0)
        return SummedPairs(sums, self._index_of, players)


def scoreboard(sums: Sums, rules: Rules, bots: Sequence[str]) -> Scoreboard:
    """A board with everything but the data for ratings, which `SummedRatings` has."""
    board = Scoreboard(rules, bots)
    for name, value in sums["counts"].items():
        setattr(board, name, value)
    for bot, summed in sums["rows"].items():
        row = board.rows[bot]
        for name in _ROW_COUNTS:
            setattr(row, name, summed[name])
        row.against.update(summed["against"])
        row.by_seat.update({int(seat): counts for seat, counts in summed["by_seat"].items()})
        row.faults.update(summed["faults"])
        row.totals.update(summed["totals"])
        row.longest_ms = sums["longest_ms"][bot]
    return board
