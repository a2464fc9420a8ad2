"""How often the printed 95% intervals hold the truth. A trial yields each truth with the text on it."""

import math
import random
from functools import cache
from itertools import permutations
from statistics import fmean

from benchmarks.calibration.players import OPTIMAL_KUHN, blend, fixed, kuhn, mixed, truth_of_pair
from benchmarks.calibration.printed import interval_in, printed_standings, printed_verdict
from referee.match.config import MatchConfig
from referee.match.start import Start
from referee.tournament.config import load_tournament

KUHN = {"game": "openspiel:kuhn_poker"}
BIASED_RPS = {"game": "openspiel:matrix_brps"}
"""Rock takes 50 from scissors, and paper 25 from rock. Scissors takes only 5 from paper."""
RPS = {"game": "openspiel:matrix_rps"}
TIC_TAC_TOE = {"game": "openspiel:tic_tac_toe"}

ALWAYS_BETS, NEVER_BETS = kuhn(*[(1, 1, 1)] * 4), kuhn(*[(0, 0, 0)] * 4)
_SQUARES = [f"({row},{column})" for row in range(3) for column in range(3)]
OPENINGS = [Start(steps=(f"x{a}", f"o{b}", f"x{c}")) for a, b, c in permutations(_SQUARES, 3)]


def config_of(keys):
    return load_tournament(keys).config


def elo_of(score):
    return 400 * math.log10(score / (1 - score))


_KUHN_PLAYERS = {"optimal": OPTIMAL_KUHN, "bold": ALWAYS_BETS, "coin": blend(ALWAYS_BETS, NEVER_BETS, 0.5)}


def kuhn_poker(seed):
    for bot, row in printed_standings(KUHN | {"deals": 40}, _KUHN_PLAYERS, seed).items():
        yield _payoff_in_kuhn(bot), row


@cache
def _payoff_in_kuhn(bot):
    others = [policy for name, policy in _KUHN_PLAYERS.items() if name != bot]
    return fmean(truth_of_pair(config_of(KUHN), _KUHN_PLAYERS[bot], other).payoff for other in others)


def rare_large_payoffs(seed):
    """Most matches pay 0 or 5. From 1% to 6% of them pay 50, which is most of the mean."""
    rock = random.Random(seed).uniform(0.01, 0.06)
    policies = {"lurker": mixed(rock, 0.2, 0.8 - rock), "steady": mixed(0, 0.05, 0.95)}
    truth = truth_of_pair(config_of(BIASED_RPS), *policies.values()).payoff
    yield truth, printed_standings(BIASED_RPS | {"deals": 150}, policies, seed)["lurker"]


def few_outcomes(seed):
    """A match of rock, paper and scissors has nine, so nearly every deal has the moves of an earlier one."""
    paper = random.Random(seed).uniform(0.3, 0.7)
    policies = {"new": mixed(0.2, paper, 0.8 - paper), "old": mixed(0.7, 0.1, 0.2)}
    truth = elo_of(truth_of_pair(config_of(RPS), *policies.values()).score) / 2
    yield truth, printed_standings(RPS | {"deals": 50}, policies, seed)["new"]


def sweeps(seed):
    """The stronger bot wins from about 85% to 99.5% of its 30 matches, and often every one."""
    policies = {
        "bold": ALWAYS_BETS,
        "timid": blend(NEVER_BETS, ALWAYS_BETS, random.Random(seed).uniform(0.01, 0.25)),
    }
    truth = elo_of(truth_of_pair(config_of(KUHN), *policies.values()).score) / 2
    yield truth, printed_standings(KUHN | {"deals": 15, "rank_by": "wins"}, policies, seed)["bold"]


def bots_that_never_vary(seed):
    """Twenty openings are played again and again. The truth is the lead over all the openings there are."""
    names = (f"new {seed // 100}", f"old {seed // 100}")
    book = random.Random(seed).sample(OPENINGS, 20)
    text, _ = printed_verdict(TIC_TAC_TOE, {name: fixed(name) for name in names}, seed, "wins", 1, book, 60)
    yield elo_of(score_over_all_openings(*names)), text


@cache
def score_over_all_openings(*names):
    rules = config_of(TIC_TAC_TOE).rules
    return fmean(
        truth_of_pair(MatchConfig(rules, start=start), *map(fixed, names)).score for start in OPENINGS
    )


SCENARIOS = {
    "Kuhn poker, three bots, 40 deals": kuhn_poker,
    "Rare large payoffs, 150 deals": rare_large_payoffs,
    "Few distinct outcomes, 50 deals": few_outcomes,
    "Sweeps and near sweeps, 15 deals": sweeps,
    "Bots that never vary, 20 openings three times each": bots_that_never_vary,
}


def coverage(scenario, trials):
    claims = [(truth, interval_in(text)) for seed in range(trials) for truth, text in scenario(seed)]
    return fmean(low <= truth <= high for truth, (low, high) in claims)
