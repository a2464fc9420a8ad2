"""What `referee compare` risks and saves: its error rates by simulation, and the worth of shared deals."""

import random
from statistics import fmean, variance

from benchmarks import running
from benchmarks.method import Row
from referee.stats import sequential

_TRIALS = 1000
_DEALS = 1000


def error_rows():
    for elo, what in (0, "passes an equal bot"), (20, "fails one that is 20 Elo better"):
        lots, score, errors, lengths = random.Random(elo), 1 / (1 + 10 ** (-elo / 400)), 0, []
        win, draw, loss = score - 0.1, 0.2, 0.9 - score
        odds = [loss**2, 2 * loss * draw, draw**2 + 2 * win * loss, 2 * win * draw, win**2]
        for _ in range(_TRIALS):
            counts, verdict = [0] * 5, None
            while verdict is None:
                counts[lots.choices(range(5), odds)[0]] += 1
                verdict = sequential.decision(sequential.log_likelihood_ratio(counts, 0, 20))
            errors += verdict != bool(elo)
            lengths.append(sum(counts))
        yield Row(
            f"`compare` {what}",
            f"{errors / _TRIALS:.1%}",
            f"{fmean(lengths):.0f} pairs on average",
            target="about 5%",
        )


def saving_rows():
    """With separate deals, the variance of a pair would be the sum of its two matches' own."""
    for bots in ("greedy", "sample_bots/python"), ("sample_bots/python", "sample_bots/cpp"):
        results = [
            record.result for record in running.play(list(bots), _DEALS, 2, records=2 * _DEALS).records
        ]
        own = results[0].bots[0]
        scores = [(r.ranks[1 - r.bots.index(own)] - r.ranks[r.bots.index(own)] + 1) / 2 for r in results]
        first, second = scores[::2], scores[1::2]
        kept = variance(map(sum, zip(first, second, strict=True))) / (variance(first) + variance(second))
        yield Row(f"Matches saved by shared deals, {' against '.join(results[0].bots)}", f"{1 - kept:.0%}")
