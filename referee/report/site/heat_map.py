"""The leaderboard's table of each bot against each other."""

from statistics import fmean
from typing import NamedTuple

from referee.report.figures import payoff_digits, share
from referee.tournament.results import Results

_MOST_BOTS = 24


class Cell(NamedTuple):
    """How one bot did against another."""

    text: str
    heat: float
    """From -1 for the worst to 1 for the best."""


def heat_map(results: Results) -> dict[str, dict[str, Cell]]:
    """For each of the best bots, a cell for each of those that it has met."""
    bots = [row.bot for row in results.standings[:_MOST_BOTS]]
    if results.rank_by == "wins":
        shares = {
            bot: {other: share(counts) for other, counts in results.head_to_head[bot].items()} for bot in bots
        }
        return {
            bot: {other: Cell(f"{100 * own:.0f}", 2 * own - 1) for other, own in shares[bot].items()}
            for bot in bots
        }
    payoffs = [payoff for bot in bots for payoff in results.head_to_head_payoffs[bot].values()] or [0.0]
    middle = fmean(payoffs)
    reach = max(abs(payoff - middle) for payoff in payoffs) or 1
    digits = payoff_digits(map(results.merit, results.standings)) - 1
    return {
        bot: {
            other: Cell(f"{payoff:z.{digits}f}", (payoff - middle) / reach)
            for other, payoff in results.head_to_head_payoffs[bot].items()
        }
        for bot in bots
    }
