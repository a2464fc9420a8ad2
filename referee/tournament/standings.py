"""The table that a tally gives: each bot's figures, its rank, and the rule book's titles."""

from collections.abc import Mapping
from fractions import Fraction
from itertools import pairwise

from referee.match.usage import Prices, Usage
from referee.stats.estimate import Estimate
from referee.stats.payoffs import MeanPayoffs
from referee.stats.ratings import Ratings
from referee.store.tournament_state import TournamentState
from referee.tournament.results import RankedBy, Row, Strength
from referee.tournament.tally import Tally

PAYOFF_DIGITS = 6


def ranked_by(state: TournamentState) -> RankedBy:
    """Plain scores and payoffs can be compared only if all the bots have had the same opponents."""
    if state.ranks_by_payoff:
        return "payoff" if state.schedule.all_meet_alike else "adjusted_payoff"
    return "score" if state.schedule.all_meet_alike else "rating"


def standings(
    state: TournamentState, tally: Tally, with_luck: bool, prices: Mapping[str, Prices]
) -> list[Row]:
    """The best bot first. `with_luck` says that the tally was given the luck of every match.

    `prices` are the language models', by their hash.
    """
    by, has_payoffs = ranked_by(state), tally.rules.payoffs is not None
    ratings = tally.ratings()
    payoffs = tally.mean_payoffs() if has_payoffs else None
    adjusted = tally.mean_payoffs(adjusted=True) if by == "adjusted_payoff" else None
    roles = tally.strengths()
    roles_less_luck = tally.strengths(less_luck=True) if with_luck else [{} for _ in roles]
    placings, bots = _placings(state), {bot.name: bot for bot in state.bots}

    rows = []
    for number, (name, totals) in enumerate(tally.rows.items()):
        rating = _rounded(ratings.of(number), 1)
        payoff, payoff_interval = _payoff(payoffs if totals.matches else None, number)
        adjusted_payoff, adjusted_payoff_interval = _payoff(adjusted if totals.matches else None, number)
        row = Row(
            rank=1,
            bot=name,
            hash=bots[name].hash,
            limits=bots[name].limits.typed(),
            matches=totals.matches,
            wins=totals.wins,
            score=float(totals.score),
            rating=rating.value,
            interval=rating.interval,
            rating_bound=rating.bound,
            payoff=payoff,
            payoff_interval=payoff_interval,
            adjusted_payoff=adjusted_payoff,
            adjusted_payoff_interval=adjusted_payoff_interval,
            separated_from_next=None,
            points=placings.get(name, 0) if placings else None,
            totals=dict(totals.totals),
            roles=_strengths(roles[number]),
            luck_adjusted_roles=_strengths(roles_less_luck[number]),
            by_seat={str(seat): totals.by_seat[seat].counts for seat in sorted(totals.by_seat)},
            faults=totals.faults.total(),
            fault_reasons=dict(sorted(totals.faults.items())),
            could_know_deals=state.seed.could_be_known_to(bots[name]),
        )
        if totals.usage:
            _add_usage(row, totals.usage, prices.get(row.hash))
        rows.append(row)
    measure = (adjusted or payoffs) if state.ranks_by_payoff else ratings
    assert measure is not None
    return _ranked(rows, by, measure, tally.numbers)


def titles(tally: Tally) -> dict[str, list[str]]:
    """Each title's holders. It goes by the match, so the number of matches played decides nothing."""
    means = {
        bot: {name: Fraction(total, row.matches) for name, total in row.totals.items()}
        for bot, row in tally.rows.items()
        if row.matches > row.lost_by_all
    }
    holders = {}
    for title in tally.rules.titles:
        ranks = title.ranks(list(means.values()), forfeits={})
        holders[title.name] = [bot for bot, rank in zip(means, ranks, strict=True) if rank == 1]
    return holders


def _add_usage(row: Row, usage: Usage, prices: Prices | None) -> None:
    row.tokens, row.input_tokens, row.output_tokens = usage.tokens, usage.input_tokens, usage.output_tokens
    row.cost = prices and round(prices.cost(usage), 9)
    row.retries = usage.retries


def _ranked(
    rows: list[Row], by: RankedBy, measure: Ratings | MeanPayoffs, numbers: Mapping[str, int]
) -> list[Row]:
    def merit(row: Row) -> tuple[float, bool, float]:
        return row.points or 0, bool(row.matches), getattr(row, by) or 0

    rows = sorted(rows, key=merit, reverse=True)
    for place, (above, row) in enumerate(pairwise(rows), 2):
        row.rank = above.rank if merit(above) == merit(row) else place
        above.separated_from_next = measure.lead(numbers[above.bot], numbers[row.bot]).is_above_zero
    return rows


def _placings(state: TournamentState) -> Mapping[str, float]:
    """A Swiss's points count wins, so they have no place in a table of payoffs."""
    return {} if state.ranks_by_payoff and state.schedule.format == "swiss" else state.placings


def _payoff(payoffs: MeanPayoffs | None, bot: int) -> tuple[float | None, tuple[float, float] | None]:
    if payoffs is None:
        return None, None
    estimate = payoffs.of(bot).rounded(PAYOFF_DIGITS)
    return estimate.value, estimate.interval


def _rounded(estimate: Estimate, digits: int) -> Estimate:
    """The value and its margin are each rounded, so that the interval stays even around the value."""
    margin = estimate.margin and round(estimate.margin, digits)
    value, interval, *_ = Estimate.around(round(estimate.value, digits), margin).rounded(digits)
    return estimate._replace(value=value, interval=interval)


def _strengths(by_role: Mapping[str, Estimate]) -> dict[str, Strength]:
    rounded = {role: _rounded(own, 3) for role, own in by_role.items()}
    return {
        role: Strength(value=own.value, interval=own.interval, determined=own.determined)
        for role, own in rounded.items()
    }
