"""How the results of earlier releases differ from those of this one."""

from collections.abc import Iterable
from dataclasses import replace

from referee.game.contract import Json, Rules
from referee.game.ranking import rank_seats
from referee.match.endings import BY_THE_RULES, ending_by_withdrawal
from referee.match.faults import Fault, Violation
from referee.match.record import Result


def all_forfeit_to_a_draw(faults: Iterable[Fault]) -> bool:
    """Whether the release that found these faults called it a draw when all seats forfeited together.

    Only 0.1.0 did, and only its faults have no code. A record's `referee_version` cannot tell, since it names
    the release that wrote the file, which may have taken the match from an older store.
    """
    return not any(fault.code or fault.fields for fault in faults)


def was_played_on(violation: Violation) -> bool:
    """Whether this is a stored fault after which the match went on. Up to release 0.2.0, none stopped one."""
    return isinstance(violation, Fault) and not violation.stops_match


def history_hashes(result: Result) -> set[int]:
    """The hashes that a store may hold for this match. Release 0.2.0 did not invert one that all lost."""
    return {result.history_hash, ~result.history_hash} if result.is_lost_by_all else {result.history_hash}


def without_later_keys(due: Json, published: Json) -> Json:
    """A result's JSON without the keys that came after release 0.2.0, where `published` lacks them too."""
    for key in {"payoffs", "ending"} - published.keys():
        due.pop(key, None)
    faults = published.get("faults")
    for due_fault, fault in zip(due["faults"], faults if isinstance(faults, list) else (), strict=False):
        if isinstance(fault, dict) and "replay_step" not in fault:
            del due_fault["replay_step"]
    return due


def with_ending(result: Result, rules: Rules) -> Result:
    """The result with its ending. Releases up to 0.2.0 stored none, so their faults and details must tell."""
    if result.ending:
        return result
    by_forfeit = ending_by_withdrawal(rules.sides, result.faults, ())
    return replace(result, ending=by_forfeit or rules.ending_from_details(result.details) or BY_THE_RULES)


def with_payoffs(result: Result, rules: Rules) -> Result:
    """The result with its payoffs, if it lacks them and its game can tell them from its details.

    Releases up to 0.2.0 stored none. The game may also correct those details, and then the ranks follow.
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
