"""How often `referee compare` passes an equal bot, or fails one that has the lead that should pass."""

import math
from collections.abc import Callable
from statistics import NormalDist, fmean
from typing import NamedTuple

from benchmarks.calibration.coverage import ALWAYS_BETS, BIASED_RPS, KUHN, NEVER_BETS, RPS, config_of
from benchmarks.calibration.players import OPTIMAL_KUHN, blend, mixed, truth_of_pair
from benchmarks.calibration.printed import printed_verdict
from referee.stats.sequential import score_of


class Scenario(NamedTuple):
    """An old bot, and new bots from weak to strong."""

    keys: dict
    by: str
    elo1: float
    old: Callable
    weakest: Callable
    strongest: Callable

    def score_of(self, policy):
        """By payoff, it is the share of wins of a normal margin with the same mean and spread."""
        truth = truth_of_pair(config_of(self.keys), policy, self.old)
        if self.by == "wins":
            return truth.score
        return NormalDist().cdf(truth.payoff / math.sqrt(truth.squared_payoff - truth.payoff**2))

    def with_lead(self, elo):
        low, high = 0.0, 1.0
        for _ in range(30):
            policy = blend(self.weakest, self.strongest, share := (low + high) / 2)
            low, high = (share, high) if self.score_of(policy) < score_of(elo) else (low, share)
        assert 0.001 < share < 0.999, "no blend has that lead"
        return policy


_CARELESS = blend(NEVER_BETS, ALWAYS_BETS, 0.3)
SCENARIOS = {
    "Kuhn poker, by payoff": Scenario(
        KUHN, "payoff", 50, _CARELESS, NEVER_BETS, blend(OPTIMAL_KUHN, ALWAYS_BETS, 0.7)
    ),
    "Few distinct outcomes, by wins": Scenario(
        RPS, "wins", 60, mixed(0.6, 0.2, 0.2), mixed(0, 0, 1), mixed(0, 1, 0)
    ),
    # The new bot loses 5 in many matches, and now and then wins 50.
    "Rare large gains, by payoff": Scenario(
        BIASED_RPS, "payoff", 40, mixed(0, 0.02, 0.98), mixed(0, 0.3, 0.7), mixed(0.3, 0.3, 0.4)
    ),
    # The new bot wins 5 in many matches, and now and then loses 50.
    "Rare large losses, by payoff": Scenario(
        BIASED_RPS, "payoff", 40, mixed(0.04, 0.3, 0.66), mixed(0, 0, 1), mixed(1, 0, 0)
    ),
}


def error_rate(scenario, is_better, trials):
    """The share of wrong verdicts, and the mean number of pairs."""
    policies = {"new": scenario.with_lead(scenario.elo1 if is_better else 0), "old": scenario.old}
    verdicts = [
        printed_verdict(scenario.keys, policies, seed, scenario.by, scenario.elo1) for seed in range(trials)
    ]
    right = "PASS" if is_better else "FAIL"
    return fmean(not text.startswith(right) for text, _ in verdicts), fmean(pairs for _, pairs in verdicts)
