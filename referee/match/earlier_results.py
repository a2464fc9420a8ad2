"""Results that were stored without their payoffs, as all were up to release 0.2.0."""

from dataclasses import replace

from referee.game.contract import Rules
from referee.game.ranking import rank_seats
from referee.match.record import Result


def with_payoffs(result: Result, rules: Rules) -> Result:
    """The result with its payoffs, if it lacks them and its game can tell them from its details.

    The game may also correct those details, and then the ranks follow.
    """
    if result.payoffs or rules.payoffs is None:
        return result
    outcome = rules.outcome_from_details(result.details)
    if outcome is None or outcome.payoffs is None:
        return result
    ranks = result.ranks
    if outcome.details != result.details and len(result.forfeits) < rules.seats:
        order_of_forfeits = {seat: -ranks[seat - 1] for seat in result.forfeits}
        ranks = tuple(rank_seats([-rank for rank in outcome.ranks], order_of_forfeits))
    payoffs = rules.payoffs.after_forfeits(outcome.payoffs, result.forfeits)
    return replace(result, ranks=ranks, details=outcome.details, payoffs=payoffs)
