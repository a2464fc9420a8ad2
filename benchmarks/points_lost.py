"""How many decisions tell two built-in bots apart, by counting wins and by the points that they lose.

`python -m benchmarks.points_lost FOLDER...` measures results folders of two bots that exist already.
"""

import random
import sys
import tempfile
from collections import defaultdict
from itertools import count, pairwise
from pathlib import Path
from statistics import fmean

from benchmarks.method import Row
from referee.analysis.costs import Costs
from referee.analysis.folder import DECISIONS, ROLLS, open_analysis
from referee.api import run_tournament
from referee.game.evaluator import Evaluator
from referee.store.opening import open_store
from referee.workers.helper_pool import HelperPool

_LADDER = ["random", "greedy", "search,args=--effort 200,name=search", "expert,args=--effort 200,name=expert"]
_DEALS = 40
_TRIALS = 400
_POWER = 0.8
_Z = 1.96


def rows():
    for bots in pairwise(_LADDER):
        config = {"game": "epervier", "bots": [bots[1], bots[0]], "deals": _DEALS, "seed": 1}
        config |= {"clock": {"move_ms": 60_000}, "site": {"analysis_s": 0}}
        with tempfile.TemporaryDirectory() as folder:
            run_tournament(config, folder, on_notice=lambda notice: None)
            yield from folder_rows(Path(folder))


def folder_rows(folder):
    """Each trial draws deals at random from those that were played, and takes their matches in turn."""
    deals, draws = _analysed_deals(folder), random.Random(1)
    everything = [match for deal in deals for match in deal]
    strong, weak = sorted(everything[0].result.bots, key=lambda bot: -_score(everything, bot))

    def trials(size):
        for _ in range(_TRIALS):
            yield [match for deal in draws.choices(deals, k=size) for match in draws.sample(deal, 2)][:size]

    def matches_needed(tells_apart):
        return next(n for n in count(1) if fmean(tells_apart(m, strong, weak) for m in trials(n)) >= _POWER)

    for bot, opponent in (strong, weak), (weak, strong):
        true, (low, high), _, _ = _lost(everything, bot)
        two, ten = (fmean(_holds(_lost(m, bot).interval, true) for m in trials(size)) for size in (2, 10))
        yield Row(f"`{bot}` against `{opponent}`, points lost", f"{true:.3f} ({low:.3f} to {high:.3f})")
        yield Row("Its interval holds, on 2 matches and on 10", f"{two:.0%}, {ten:.0%}", target="95%")
    decisions = sum(len(match.decisions) for match in everything) / len(everything)
    by_points, by_wins = matches_needed(_loses_less), matches_needed(_wins_more)
    yield Row(
        f"Decisions that tell `{strong}` from `{weak}`, by points lost and by wins",
        f"{by_points * decisions:,.0f} (matches: {by_points})",
        f"{by_wins * decisions:,.0f} (matches: {by_wins})",
        f"{by_wins / by_points:.1f}× fewer",
        "10×",
        by_wins >= 10 * by_points,
    )


def _analysed_deals(folder):
    with open_store(folder) as store, open_analysis(store) as analysis, HelperPool(None) as helpers:
        analysis.judge(store.results(), [ROLLS, DECISIONS], helpers=helpers)
        by_deal = defaultdict(list)
        for result in store.results():
            by_deal[result.deal].append(analysis.of(result))
    return list(by_deal.values())


def _lost(matches, bot):
    costs = Costs(Evaluator.notable_points)
    for match in matches:
        costs.add_match(match.costs_of(bot))
    return costs.per_decision


def _holds(interval, value):
    return interval is None or interval[0] <= value <= interval[1]


def _loses_less(matches, strong, weak):
    """Whether the two intervals lie apart, in the right order."""
    strong_lost, weak_lost = _lost(matches, strong).interval, _lost(matches, weak).interval
    return bool(strong_lost and weak_lost) and strong_lost[1] < weak_lost[0]


def _score(matches, bot):
    leads = [m.result.ranks[1 - (seat := m.result.bots.index(bot))] - m.result.ranks[seat] for m in matches]
    return (1 + fmean(leads)) / 2


def _wins_more(matches, strong, weak):
    """Whether Wilson's interval of the score lies above one half. It needs as few as four matches."""
    return _score(matches, strong) - 0.5 > _Z * (0.25 / len(matches)) ** 0.5


if __name__ == "__main__":
    for name in sys.argv[1:]:
        for row in folder_rows(Path(name)):
            print(row, flush=True)
