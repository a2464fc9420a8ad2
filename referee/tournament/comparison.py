"""Whether one bot is stronger than another: a sequential test on pairs of matches that share a deal."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from referee.games.contract import Json
from referee.match.record import Result
from referee.stats import sequential
from referee.stats.fit import FEWEST_DEALS
from referee.tournament.contest import Contest
from referee.tournament.runner import Runner
from referee.tournament.schedule import Table

_MOST_REPEATS = 50
"""So many pairs in a row with nothing new mean that the bots are deterministic and there are no dice."""
_FIRST_PAIRS = 16


@dataclass
class Comparison:
    new: str
    old: str
    elo0: float
    elo1: float
    max_pairs: int
    pentanomial: list[int] = field(default_factory=lambda: [0] * 5)
    llr: float = 0.0
    played: int = 0
    verdict: str | None = None
    faults: dict[str, int] = field(default_factory=dict)
    _seen: set[tuple[int, int]] = field(default_factory=set)
    _repeats: int = 0

    def add(self, one: Result, other: Result) -> None:
        self.played += 1
        self._repeats += 1
        for result in one, other:
            for bot in (result.bots[fault.seat - 1] for fault in result.faults):
                self.faults[bot] = self.faults.get(bot, 0) + 1
        if (one.trace, other.trace) not in self._seen:
            self._seen.add((one.trace, other.trace))
            self._repeats = 0
            self.pentanomial[self._half_points(one) + self._half_points(other)] += 1
            self.llr = sequential.log_likelihood_ratio(self.pentanomial, self.elo0, self.elo1)
        if (passed := sequential.decision(self.llr)) is not None:
            self.verdict = "pass" if passed else "fail"
        elif self.played >= self.max_pairs or self._repeats >= _MOST_REPEATS:
            self.verdict = "inconclusive"

    def to_json(self) -> Json:
        lead, pairs = sequential.difference(self.pentanomial), sum(self.pentanomial)
        return {
            "version": 1,
            "new": self.new,
            "old": self.old,
            "verdict": self.verdict or "inconclusive",
            "pairs": pairs,
            "repeated_pairs": self.played - pairs,
            "pentanomial": self.pentanomial,
            "score": round(lead.score, 4),
            "elo": round(lead.elo, 2) + 0.0,
            "elo_margin": round(lead.elo_margin, 2) if pairs >= FEWEST_DEALS else None,
            "nelo": round(lead.normalised_elo, 2) + 0.0,
            "los": round(lead.superiority, 4),
            "llr": round(self.llr, 3),
            "llr_bounds": [round(bound, 3) for bound in sequential.BOUNDS],
            "elo0": self.elo0,
            "elo1": self.elo1,
            "faults": self.faults,
        }

    def _half_points(self, result: Result) -> int:
        own, rival = (result.ranks[result.bots.index(bot)] for bot in (self.new, self.old))
        return (own < rival) + (own <= rival)


async def compare(
    test: Comparison, contest: Contest, runner: Runner, report: Callable[[Comparison], None]
) -> None:
    """Pairs are played in batches and weighed one by one, in order, so a batch's size decides nothing."""
    store = runner.store
    runner.begin(contest)
    while test.verdict is None:
        last = min(test.played + max(_FIRST_PAIRS, test.played // 3), test.max_pairs)
        replace(contest, plan=replace(contest.plan, deals=last)).save(store)
        await runner.play_stage(contest.dealer, [Table(contest.bots, range(test.played + 1, last + 1))])
        results = list(store.results(2 * test.played))
        for pair in zip(results[::2], results[1::2], strict=True):
            if test.verdict is None:
                test.add(*pair)
        report(test)
    with store.transaction():
        store.cut_schedule(2 * test.played)
        replace(contest, plan=replace(contest.plan, deals=test.played), complete=True).save(store)
