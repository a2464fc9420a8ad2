"""The columns that say how good each bot is. The terminal, the summary and the site all show these."""

from collections.abc import Callable
from typing import NamedTuple

from referee.match.usage import cost_text
from referee.report.figures import interval_text, payoff_digits, with_margin
from referee.tournament.results import Results, Row


class Column(NamedTuple):
    """One column of the standings."""

    key: str
    """The name of its heading in the site's translations."""
    heading: str
    text: Callable[[Row], str]


def merit_columns(results: Results) -> list[Column]:
    """The last of them has the interval."""
    if results.rank_by == "wins":
        return [
            Column("score", "Score", lambda row: f"{row.score:.1%}"),
            Column("rating", "Rating", lambda row: with_margin(row.rating_estimate)),
        ]
    digits = payoff_digits(row.payoff_estimate for row in results.standings)

    def number(payoff: float | None) -> str:
        return "" if payoff is None else f"{payoff:+z.{digits}f}"

    columns = [Column("payoff", "Payoff", lambda row: number(row.payoff))]
    if results.ranked_by == "adjusted_payoff":
        columns.append(Column("adjusted", "Adjusted", lambda row: number(row.adjusted_payoff)))
    return [
        *columns,
        Column("interval", "95% interval", lambda row: interval_text(row.payoff_estimate, digits)),
    ]


def usage_columns(results: Results) -> list[Column]:
    """What the language models have used. There are no such columns if none has played."""
    if all(row.tokens is None for row in results.standings):
        return []
    columns = [Column("tokens", "Tokens", lambda row: "" if row.tokens is None else f"{row.tokens:,}")]
    if any(row.cost is not None for row in results.standings):
        columns.append(Column("cost", "Cost", lambda row: "" if row.cost is None else cost_text(row.cost)))
    return [
        *columns,
        Column("retries", "Retries", lambda row: "" if row.retries is None else f"{row.retries:,}"),
    ]


def explain_columns(results: Results) -> list[str]:
    """A sentence for each thing in those columns that needs one."""
    if results.ranked_by == "adjusted_payoff":
        meaning = "Payoff is the mean for a match. Bots rank by that mean adjusted for who met whom."
        guess = "An adjusted payoff with no interval is a guess, which only a round robin would settle."
        return [meaning, guess] if has_guesses(results) else [meaning]
    if results.ranked_by == "payoff":
        return ["Payoff is the mean for a match."]
    if has_bounds(results):
        return ["A rating with ≥ or ≤ is only a bound, since the bot won or lost every match."]
    return []


def has_guesses(results: Results) -> bool:
    if results.ranked_by != "adjusted_payoff":
        return False
    return any(row.payoff_interval and not results.merit(row).interval for row in results.standings)


def has_bounds(results: Results) -> bool:
    return any(results.merit(row).bound and row.interval for row in results.standings)
