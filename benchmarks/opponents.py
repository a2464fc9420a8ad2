"""Plays two of Stratégie's opponents against each other in each mode, and prints the first one's score.

python benchmarks/opponents.py FIRST SECOND [--deals N] [--seed N] [--modes MODE...]

A bot is `greedy`, `search`, `expert` or `module:Class`, then its arguments, as in "search --effort 4".
"""

import argparse
import math
import pkgutil
from statistics import fmean, stdev

from referee.games.strategie.plugin import GAME
from referee.games.strategie.rules.options import MODES
from referee.sdk import Bot, play_match


def new_bot(words: str) -> Bot:
    name, *arguments = words.split()
    target = GAME.bots[name].target if name in GAME.bots else name
    bot: Bot = pkgutil.resolve_name(target)(*arguments)
    return bot


def score_of_odd_seats(odd: str, even: str, mode: str, seed: int) -> float:
    """How often one of `odd`'s seats finished ahead of one of `even`'s. A tie counts half."""
    bots = [new_bot(odd if seat % 2 else even) for seat in MODES[mode].seats]
    ranks = play_match("strategie", bots, seed=seed, options={"mode": mode}).ranks
    return fmean((own < other) + (own == other) / 2 for own in ranks[::2] for other in ranks[1::2])


def score_of_deal(first: str, second: str, mode: str, seed: int) -> float:
    """`first`'s score over two matches with the same seed, in which the bots swap seats."""
    in_odd_seats = score_of_odd_seats(first, second, mode, seed)
    in_even_seats = 1 - score_of_odd_seats(second, first, mode, seed)
    return (in_odd_seats + in_even_seats) / 2


def wilson_interval(scores: list[float]) -> tuple[float, float]:
    """The 95% interval of the mean score. A deal counts as two trials, or fewer if its matches agree."""
    mean, z = fmean(scores), 1.96
    trials: float = 2 * len(scores)
    if spread := stdev(scores):
        trials = min(trials, len(scores) * mean * (1 - mean) / spread**2)
    middle = (mean * trials + z**2 / 2) / (trials + z**2)
    half = z * math.sqrt(trials * mean * (1 - mean) + z**2 / 4) / (trials + z**2)
    return middle - half, middle + half


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Measures one opponent against another, in this process.")
    parser.add_argument("first")
    parser.add_argument("second")
    parser.add_argument("--deals", type=int, default=20, help="in each mode; a deal is two matches")
    parser.add_argument("--seed", type=int, default=1001, help="of the first deal")
    parser.add_argument("--modes", nargs="+", choices=MODES, default=list(MODES))
    asked = parser.parse_args()
    if asked.deals < 2:
        parser.error("give at least 2 deals")
    for mode in asked.modes:
        seeds = range(asked.seed, asked.seed + asked.deals)
        scores = [score_of_deal(asked.first, asked.second, mode, seed) for seed in seeds]
        low, high = wilson_interval(scores)
        figures = f"{fmean(scores):.0%} ({100 * low:.0f} to {100 * high:.0f})"
        print(f"{asked.first} against {asked.second}, {mode}, {asked.deals} deals: {figures}", flush=True)
