"""How far one bot was ahead of another in a pair of matches. `compare` and `tune` both go by this."""

from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean
from typing import Literal, NamedTuple, cast, get_args

from referee.analysis.folder import ROLLS, open_analysis
from referee.analysis.luck import luck_by_seat
from referee.analysis.match_analysis import points_of
from referee.game.contract import Rules
from referee.game.registry import find_game
from referee.inputs.errors import located
from referee.inputs.values import one_of
from referee.match.record import Result
from referee.store.store import Store
from referee.store.tournament_state import SELF_PLAY, TournamentState
from referee.tournament.config import check_can_rank
from referee.workers.helper_pool import HelperPool

Measure = Literal["wins", "points", "payoff"]
"""What `--by` takes. Points are the evaluator's, and the luck of the dice is taken out of them."""


class Pair(NamedTuple):
    """The two matches of a deal, from the side of one of the bots."""

    results: tuple[Result, Result]
    margins: Sequence[float]
    """How far the bot was ahead in each match. Bots that never meet have one margin between their matches."""
    luck: float = 0.0
    """The mean luck in those margins."""

    @property
    def lead(self) -> float:
        return fmean(self.margins) - self.luck


def checked_measure(by: str, rules: Rules) -> Measure:
    """Raises `InputError` if the game cannot be measured like that."""
    with located("--by: "):
        measure = cast("Measure", one_of(by, get_args(Measure)))
        if measure == "points":
            find_game(rules.name).load_evaluator()
        else:
            check_can_rank(rules, measure)
    return measure


def largest_lead(measure: Measure, rules: Rules) -> float:
    """The most that a bot can be ahead by in one match."""
    if measure == "points":
        return find_game(rules.name).load_evaluator().largest_lead(rules)
    assert rules.payoffs is not None
    return rules.payoffs.largest_lead


def measured_by(measure: Measure, state: TournamentState) -> TournamentState:
    """The state of a folder of pairs. Partners always get the same, so each bot plays with itself instead."""
    if measure == "payoff" and state.config.rules.is_cooperative:
        state = replace(state, schedule=replace(state.schedule, partners=SELF_PLAY))
    return replace(state, rank_by="payoff" if measure == "payoff" else "wins")


def read_pairs(
    store: Store, skipped: int, measure: Measure, bots: tuple[str, str], helpers: HelperPool
) -> list[Pair]:
    """The folder's pairs after the first `skipped`, from the side of the first of the bots."""
    results = list(store.results(2 * skipped))
    pairs = list(zip(results[::2], results[1::2], strict=True))
    if measure == "wins":
        return [Pair(pair, [win_margin(result, bots) for result in pair]) for pair in pairs]
    if measure == "payoff":
        return [Pair(pair, _payoff_margins(pair, bots)) for pair in pairs]
    with open_analysis(store) as analysis:
        analysis.judge(results, [ROLLS], helpers=helpers)

        def luck(result: Result) -> float:
            return _margin(luck_by_seat(analysis.rolls(result), len(result.bots)), result, bots)

        return [
            Pair(pair, [_margin(points_of(result), result, bots) for result in pair], fmean(map(luck, pair)))
            for pair in pairs
        ]


def win_margin(result: Result, bots: tuple[str, str]) -> int:
    """1 if the first bot won, -1 if it lost, and otherwise 0."""
    ranks = {rank for bot, rank in zip(result.bots, result.ranks, strict=True) if bot == bots[0]}
    others = {rank for bot, rank in zip(result.bots, result.ranks, strict=True) if bot == bots[1]}
    if not (ranks and others) or min(ranks) == min(others):
        return 0
    return 1 if min(ranks) < min(others) else -1


def _payoff_margins(pair: tuple[Result, Result], bots: tuple[str, str]) -> list[float]:
    own, others = ([result.payoff_of(bot) for result in pair if bot in result.bots] for bot in bots)
    return [mine - theirs for mine, theirs in zip(own, others, strict=True)]


def _margin(by_seat: Sequence[float], result: Result, bots: tuple[str, str]) -> float:
    return by_seat[result.bots.index(bots[0])] - by_seat[result.bots.index(bots[1])]
