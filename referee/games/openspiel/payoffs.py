"""What a match of an OpenSpiel game can pay, and whether the game is played for that or for wins."""

from collections.abc import Callable
from dataclasses import replace
from typing import Literal

from referee.game.contract import Json
from referee.game.payoffs import Payoffs, RankBy
from referee.games.openspiel.library import load_game
from referee.games.openspiel.ranges import true_range
from referee.games.openspiel.wrappers import WRAPPERS, inner_game

_KINDS: dict[str, Literal["general-sum", "constant-sum", "cooperative"]] = {
    "ZERO_SUM": "constant-sum",
    "CONSTANT_SUM": "constant-sum",
    "GENERAL_SUM": "general-sum",
    "IDENTICAL": "cooperative",
}
_COOPERATIVE = ("lewis_signaling", "trade_comm")
"""These pay all seats the same, though OpenSpiel calls them general-sum."""

_RANK_BY: dict[str, RankBy] = {
    # Their returns only say who won, on another scale than -1 to 1 or with a sum that varies.
    "capture_the_flag": "wins",
    "chinese_checkers": "wins",
    "maedn": "wins",
    "social_deduction": "wins",
    # Their returns are graded, even where they run from -1 to 1.
    "battleship": "payoff",
    "repeated_game": "payoff",
    "repeated_poker": "payoff",
    "skat": "payoff",
}


def rank_by(name: str, parameters: Json) -> RankBy:
    """OpenSpiel's habit is to pay a win 1 and to take that from the losers. Other returns are a payoff."""
    if name in _RANK_BY:
        return _RANK_BY[name]
    if name in WRAPPERS:
        return rank_by(*inner_game(name, parameters))
    payoffs = payoffs_of(name, parameters)
    pays_one_for_a_win = payoffs.kind == "constant-sum" and payoffs.lowest >= -1 and payoffs.highest == 1
    return "wins" if pays_one_for_a_win else "payoff"


def payoffs_of(name: str, parameters: Json) -> Payoffs:
    """The parameters must be complete. A wrapper's payoffs follow from its inner game's true ones."""
    game = load_game(name, parameters)
    if name in WRAPPERS:
        return _WRAPPED[name](payoffs_of(*inner_game(name, parameters)), parameters, game.num_players())
    kind = "cooperative" if name in _COOPERATIVE else _KINDS[game.get_type().utility.name]
    lowest, highest = true_range(game, parameters)
    return Payoffs(lowest, highest, kind)


def _misere(inner: Payoffs, parameters: Json, seats: int) -> Payoffs:
    return replace(inner, lowest=0 - inner.highest, highest=0 - inner.lowest)  # unlike -x, never -0.0


def _zerosum(inner: Payoffs, parameters: Json, seats: int) -> Payoffs:
    furthest_from_mean = (inner.highest - inner.lowest) * (seats - 1) / seats
    return Payoffs(-furthest_from_mean, furthest_from_mean, "constant-sum")


def _repeated_game(stage: Payoffs, parameters: Json, seats: int) -> Payoffs:
    rounds = parameters["num_repetitions"]
    return replace(stage, lowest=stage.lowest * rounds, highest=stage.highest * rounds)


def _repeated_poker(hand: Payoffs, parameters: Json, seats: int) -> Payoffs:
    _, poker = inner_game("repeated_poker", parameters)
    hands = parameters["max_num_hands"]
    if poker["betting"] == "limit":  # it ignores the stacks, so a higher blind raises what a hand can cost
        levels = [level for level in parameters["blind_schedule"].split(";") if level]
        blinds = [int(blind) for level in levels for blind in level.partition(":")[2].split("/")]
        first_blind = max(map(int, poker["blind"].split()))
        stake = -hand.lowest + max(max(blinds, default=0) - first_blind, 0)
        return replace(hand, lowest=-stake * hands, highest=stake * (seats - 1) * hands)
    if parameters["reset_stacks"]:
        return replace(hand, lowest=hand.lowest * hands, highest=hand.highest * hands)
    stacks = [float(stack) for stack in poker["stack"].split()[:seats]]
    return replace(hand, lowest=-max(stacks), highest=sum(stacks) - min(stacks))


_WRAPPED: dict[str, Callable[[Payoffs, Json, int], Payoffs]] = {
    "misere": _misere,
    "repeated_game": _repeated_game,
    "repeated_poker": _repeated_poker,
    "zerosum": _zerosum,
}
