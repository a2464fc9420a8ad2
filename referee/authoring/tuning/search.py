"""Plays the pairs that SPSA asks for, and gives it their results.

Only matches are stored. A run that is resumed works out its course again from them.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from referee.authoring.tuning.plan import Plan
from referee.match.faults import Fault
from referee.match.scheduled import ScheduledMatch
from referee.stats.spsa import Spsa, Values
from referee.store.tournament_state import TournamentState
from referee.tournament.pairs import Pair, read_pairs
from referee.tournament.schedule import Table, scheduler_of
from referee.tournament.stage_runner import StageRunner
from referee.tournament.tally import Tally
from referee.workers.helper_pool import HelperPool

PLUS, MINUS = "plus", "minus"
"""The names under which the bot plays with a pair's changes, and with the opposite ones."""


class FaultInMatch(NamedTuple):
    """A fault, with its match and the values that the bot had."""

    fault: Fault
    match_id: str
    values: Values


class ParameterSearch:
    """A search for a bot's best values, and what went wrong in its matches."""

    def __init__(self, plan: Plan, state: TournamentState) -> None:
        self.plan = plan
        self.spsa = Spsa(plan.ranges, plan.source.parameters, plan.pairs, state.seed.value)
        self.tally = Tally(state.config.rules, (PLUS, MINUS))
        self.first_fault: FaultInMatch | None = None
        self.always_forfeits = False
        """Whether both bots forfeited in every pair of the first batch, which ends the search."""
        self._state = state
        self._start = plan.source.parameters

    @property
    def faults(self) -> int:
        return sum(row.faults.total() for row in self.tally.rows.values())

    @property
    def best(self) -> Values:
        """The best values so far, with those of the parameters that are not tuned."""
        return self._start | self.spsa.best

    @property
    def has_new_values(self) -> bool:
        return self.best != self._start

    def values_by_seat(self, scheduled: ScheduledMatch) -> list[Values]:
        return [self._values(scheduled.deal, bot.name) for bot in scheduled.bots]

    async def play(self, runner: StageRunner, jobs: int | None, on_batch: Callable[[], None]) -> None:
        """Pair N is played on deal N. The size of a batch does not depend on the number of workers."""
        state, store = self._state, runner.store
        runner.begin(state)
        with HelperPool(jobs) as helpers:
            while batch := self.spsa.batch:
                await runner.play_stage(scheduler_of(state), [Table(state.bots, batch)])
                pairs = read_pairs(store, self.spsa.played, self.plan.by, (PLUS, MINUS), helpers)
                self._count(pairs)
                if self.spsa.played == 0 and all(map(_both_forfeit, pairs)):
                    self.always_forfeits = True
                    return
                self.spsa.update([pair.lead for pair in pairs])
                on_batch()
        replace(state, complete=True).save(store)

    def _values(self, pair: int, bot: str) -> Values:
        plus, minus = self.spsa.opponents(pair)
        return self._start | (plus if bot == PLUS else minus)

    def _count(self, pairs: Sequence[Pair]) -> None:
        for pair in pairs:
            self.tally.add_deal(pair.results)
            for result in pair.results:
                if result.faults and self.first_fault is None:
                    fault = result.faults[0]
                    values = self._values(result.deal, result.bots[fault.seat - 1])
                    self.first_fault = FaultInMatch(fault, result.id, values)


def _both_forfeit(pair: Pair) -> bool:
    return {result.bots[seat - 1] for result in pair.results for seat in result.forfeits} == {PLUS, MINUS}
