"""The plot of the language models' strength against what a match of theirs costs."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from referee.match.usage import cost_text
from referee.report.site.charts import Scale
from referee.stats.estimate import Estimate
from referee.tournament.results import Results

_MARGIN_DECADES = 0.25
_LABEL_HEIGHT_PERCENT = 6


class ModelPoint(NamedTuple):
    """One model. `x` is in percent of the plot's width."""

    bot: str
    rank: int
    per_match: float
    merit: Estimate
    x: float


@dataclass(frozen=True)
class CostChart:
    """Costs differ by factors, so their axis is logarithmic."""

    is_in_money: bool
    """False if any model has no cost above zero. The axis is then in tokens."""
    points: list[ModelPoint]
    ticks: list[tuple[float, float]]
    """Each one's value and its place."""
    scale: Scale
    yardsticks: dict[str, float]
    """The merits of the bots that are no models, as far as there is room for their names."""

    def text(self, amount: float) -> str:
        return cost_text(amount) if self.is_in_money else f"{amount:,.0f}"


def cost_chart(results: Results) -> CostChart | None:
    """None if no model has played."""
    models = [row for row in results.standings if row.tokens and row.matches]
    if not models:
        return None
    is_in_money = all(row.cost for row in models)
    amounts = [((row.cost if is_in_money else row.tokens) or 0) / row.matches for row in models]
    low, high = math.log10(min(amounts)) - _MARGIN_DECADES, math.log10(max(amounts)) + _MARGIN_DECADES

    def place(amount: float) -> float:
        return round(100 * (math.log10(amount) - low) / (high - low), 2)

    factors = (1, 2, 5) if high - low < 2 else (1,)
    round_values = [
        factor * 10.0**power for power in range(math.floor(low), math.ceil(high)) for factor in factors
    ]
    scale = Scale.around(map(results.merit, results.standings), results.rank_by)
    return CostChart(
        is_in_money,
        [
            ModelPoint(row.bot, row.rank, amount, results.merit(row), place(amount))
            for row, amount in zip(models, amounts, strict=True)
        ],
        [(value, place(value)) for value in round_values if 0 <= place(value) <= 100],
        scale,
        _yardsticks(results, scale),
    )


def _yardsticks(results: Results, scale: Scale) -> dict[str, float]:
    shown: dict[str, float] = {}
    for row in results.standings:
        merit = results.merit(row).value
        gaps = (abs(scale.percent(merit) - scale.percent(other)) for other in shown.values())
        if row.tokens is None and row.matches and all(gap >= _LABEL_HEIGHT_PERCENT for gap in gaps):
            shown[row.bot] = merit
    return shown
