"""What taking the luck out saves `referee compare`, and whether its error rates hold.

`python -m benchmarks.luck FOLDER...` measures results folders of two bots that have been played already.
"""

import random
import sys
import tempfile
import time
from pathlib import Path
from statistics import NormalDist, fmean, median, stdev
from typing import NamedTuple

from benchmarks.method import Row
from benchmarks.running import ROOT
from referee.analysis.folder import ROLLS, open_analysis
from referee.analysis.luck import luck_by_seat
from referee.analysis.match_analysis import analyse_match, points_of
from referee.api import run_tournament
from referee.stats import sequential
from referee.stats.leads import Leads
from referee.store.opening import open_store
from referee.workers.helper_pool import HelperPool

_TRIALS = 1000
_ELO1 = 20
_LARGEST_LEAD = 8
_PAIRINGS = {
    ("search,args=--effort 400", "search,args=--effort 1"): (250, 11),
    ("greedy", str(ROOT / "sample_bots/python")): (250, 12),
}


class Pair(NamedTuple):
    """Both matches of a deal, from the side of the first bot."""

    half_points: int
    margins: tuple[float, float]
    luck: tuple[float, float]


def rows():
    for bots, (deals, seed) in _PAIRINGS.items():
        config = {"game": "epervier", "bots": list(bots), "deals": deals, "seed": seed}
        with tempfile.TemporaryDirectory() as folder:
            run_tournament(
                config | {"clock": {"move_ms": 60_000}, "site": {"analysis_s": 0}},
                folder,
                on_notice=lambda notice: None,
            )
            yield from folder_rows(Path(folder))


def folder_rows(folder):
    """Each simulated test draws its pairs at random from those that were really played."""
    names, pairs, seconds = _measure(folder)
    luck = [sum(pair.luck) / 2 for pair in pairs]
    yield Row(f"Mean luck, {names}", f"{fmean(luck):+.3f} ± {1.96 * stdev(luck) / len(luck) ** 0.5:.3f}")
    draws = random.Random(1)
    lengths = {}
    for by, test in ("wins", _by_wins), ("points", _by_points):
        outcomes = [test(lambda: draws.choice(pairs)) for _ in range(_TRIALS)]
        lengths[by] = fmean(length for _, length in outcomes)
        yield Row(f"`--by {by}` passes", f"{fmean(v for v, _ in outcomes):.1%}", f"{lengths[by]:.1f} pairs")
    yield Row("Fewer pairs by points", f"{lengths['wins'] / lengths['points']:.1f}×")
    for elo, what in (0, "passes an equal bot"), (_ELO1, f"fails one that is {_ELO1} Elo better"):
        shifted = _with_lead(pairs, elo)
        outcomes = [_by_points(lambda: draws.choice(shifted)) for _ in range(_TRIALS)]  # noqa: B023
        errors = fmean(verdict != bool(elo) for verdict, _ in outcomes)
        length = fmean(length for _, length in outcomes)
        yield Row(f"`--by points` {what}", f"{errors:.1%}", f"{length:.0f} pairs", target="5%")
    outcomes = [_by_points(_with_a_rare_gain(pairs, draws)) for _ in range(_TRIALS)]
    errors, length = fmean(not verdict for verdict, _ in outcomes), fmean(length for _, length in outcomes)
    yield Row("`--by points` fails a rare, large gain", f"{errors:.1%}", f"{length:.0f} pairs", target="5%")
    yield Row("Analysing a match, in CPU time", f"{seconds:.2f} s", target="0.5 s")


def _measure(folder):
    with open_store(folder) as store, open_analysis(store) as analysis, HelperPool(None) as helpers:
        played = {}
        for result in store.results():
            played.setdefault(result.deal, []).append(result)
        deals = [both for both in played.values() if len(both) == 2]
        analysis.judge((result for both in deals for result in both), [ROLLS], helpers=helpers)
        bots = deals[0][0].bots
        if sum(_lead(points_of(result), result, bots[0]) for both in deals for result in both) < 0:
            bots = bots[::-1]
        pairs = [_pair(both, bots[0], analysis) for both in deals]
        seconds = median(_seconds_to_analyse(store.find(both[0].id)) for both in deals[:21])
    return f"{' against '.join(bots)}, {len(pairs)} pairs", pairs, seconds


def _seconds_to_analyse(record):
    start = time.process_time()
    analyse_match(record)
    return time.process_time() - start


def _pair(both, bot, analysis):
    return Pair(
        sum(1 - _lead(result.ranks, result, bot) for result in both),
        tuple(_lead(points_of(result), result, bot) for result in both),
        tuple(_lead(luck_by_seat(analysis.rolls(result), 2), result, bot) for result in both),
    )


def _lead(by_seat, result, bot):
    seat = result.bots.index(bot)
    return by_seat[seat] - by_seat[1 - seat]


def _with_lead(pairs, elo):
    """The same pairs, with their margins moved so that the true lead is `elo`."""
    mean = fmean(sum(pair.margins) - sum(pair.luck) for pair in pairs) / 2
    spread = stdev(margin for pair in pairs for margin in pair.margins)
    shift = spread * NormalDist().inv_cdf(sequential.score_of(elo)) - mean
    return [pair._replace(margins=tuple(margin + shift for margin in pair.margins)) for pair in pairs]


def _with_a_rare_gain(pairs, draws):
    """Both bots play alike, except that the new one now and then wins a match by the most points possible."""
    margins = [margin for pair in pairs for margin in pair.margins]
    lead = fmean(margin**2 for margin in margins) ** 0.5 * NormalDist().inv_cdf(sequential.score_of(_ELO1))

    def draw():
        margin = draws.choice(margins) * draws.choice([-1, 1])
        return Pair(
            2, (_LARGEST_LEAD if draws.random() < 2 * lead / _LARGEST_LEAD else margin, -margin), (0, 0)
        )

    return draw


def _by_wins(draw):
    counts, verdict = [0] * 5, None
    while verdict is None:
        counts[draw().half_points] += 1
        verdict = sequential.decision(sequential.log_likelihood_ratio(counts, 0, _ELO1))
    return verdict, sum(counts)


def _by_points(draw):
    leads, verdict, pairs = Leads(_LARGEST_LEAD), None, 0
    while verdict is None:
        pair, pairs = draw(), pairs + 1
        leads.add(pair.margins, fmean(pair.luck))
        verdict = sequential.decision(leads.log_likelihood_ratio(0, _ELO1))
    return verdict, pairs


if __name__ == "__main__":
    for name in sys.argv[1:]:
        for row in folder_rows(Path(name)):
            print(row, flush=True)
