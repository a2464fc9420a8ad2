"""The chart of every bot's rating by commit, on a league's leaderboard."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from referee.game.payoffs import RankBy
from referee.report.site.charts import Scale
from referee.stats.estimate import Estimate
from referee.store.league_history import CommitRatings

_COLOURS = 6
_DASHES = ("none", "7 4", "2 4")
_MOST_LABELS = 4
_MOST_DOTS = 40


class Point(NamedTuple):
    """One rating. `x` and `y` are percentages of the chart, from its top left corner."""

    x: float
    y: float
    merit: Estimate
    entry: CommitRatings


class Line(NamedTuple):
    """One bot's ratings. No two lines have both the same colour and the same dashes."""

    bot: str
    colour: int
    dashes: str
    points: list[Point]


@dataclass(frozen=True)
class HistoryChart:
    """The entries are evenly spaced, so that a busy day is as readable as a quiet year."""

    history: Sequence[CommitRatings]
    bots: Sequence[str]
    scale: Scale
    lines: list[Line]
    labels: list[tuple[float, CommitRatings]]

    @property
    def has_dots(self) -> bool:
        return len(self.history) <= _MOST_DOTS


def history_chart(
    history: Sequence[CommitRatings], bots: Sequence[str], rank_by: RankBy
) -> HistoryChart | None:
    """`bots` are in the order of the standings, and only the best are drawn. None with no history."""
    history = [entry for entry in history if entry.merits.rank_by == rank_by]
    rated = [bot for bot in bots if any(bot in entry.merits.by_bot for entry in history)]
    if not rated:
        return None
    drawn, last = rated[: _COLOURS * len(_DASHES)], len(history) - 1
    values = [own.value for entry in history for bot in drawn if (own := entry.merits.by_bot.get(bot))]
    scale = Scale.around(map(Estimate, values), rank_by)
    places = [round(100 * index / last, 2) if last else 50.0 for index in range(len(history))]
    lines = []
    for number, bot in enumerate(drawn):
        points = [
            Point(x, round(100 - scale.percent(merit.value), 2), merit, entry)
            for x, entry in zip(places, history, strict=True)
            if (merit := entry.merits.by_bot.get(bot))
        ]
        lines.append(Line(bot, number % _COLOURS + 1, _DASHES[number // _COLOURS], points))
    steps = max(step for step in range(1, _MOST_LABELS) if last % step == 0 or last > 4 * _MOST_LABELS)
    labelled = sorted({round(last * step / steps) for step in range(steps + 1)})
    return HistoryChart(history, rated, scale, lines, [(places[index], history[index]) for index in labelled])
