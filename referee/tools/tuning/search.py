"""Plays the pairs that SPSA asks for, and gives it their results.

Only matches are stored. A run that is resumed works out its course again from them.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from referee.analysis.folder import ROLLS, open_analysis
from referee.analysis.luck import luck_by_seat
from referee.analysis.match_analysis import lead, points_of
from referee.match.faults import Fault
from referee.match.record import Result
from referee.match.scheduled import ScheduledMatch
from referee.stats.spsa import Spsa, Values
from referee.store.store import Store
from referee.store.tournament_state import TournamentState
from referee.tools.tuning.plan import Plan
from referee.tournament.schedule import Table, scheduler_of
from referee.tournament.stage_runner import StageRunner

PLUS, MINUS = "plus", "minus"
"""The names under which the bot plays with a pair's changes, and with the opposite ones."""


class FaultInMatch(NamedTuple):
    """A fault, with its match and the values that the bot had."""

    fault: Fault
    match_id: str
    values: Values


class Search:
    """A search for a bot's best values, and what went wrong in its matches."""

    def __init__(self, plan: Plan, state: TournamentState) -> None:
        self.plan = plan
        self.spsa = Spsa(plan.ranges, plan.source.parameters, plan.pairs, state.seed.value)
        self.faults = 0
        self.first_fault: FaultInMatch | None = None
        self.always_forfeits = False
        """Whether both bots forfeited in every pair of the first batch, which ends the search."""
        self.unsandboxed = 0
        self.stalled = 0
        self._state = state
        self._start = plan.source.parameters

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
        while batch := self.spsa.batch:
            await runner.play_stage(scheduler_of(state), [Table(state.bots, batch)])
            results = list(store.results(2 * self.spsa.played))
            self._count_trouble(results)
            if self.spsa.played == 0 and _both_forfeit_every_pair(results):
                self.always_forfeits = True
                return
            leads = self._leads(store, results, jobs)
            self.spsa.update([one + other for one, other in zip(leads[::2], leads[1::2], strict=True)])
            on_batch()
        replace(state, complete=True).save(store)

    def _values(self, pair: int, bot: str) -> Values:
        plus, minus = self.spsa.opponents(pair)
        return self._start | (plus if bot == PLUS else minus)

    def _count_trouble(self, results: Sequence[Result]) -> None:
        for result in results:
            self.unsandboxed += result.was_unsandboxed
            self.stalled += result.was_stalled
            self.faults += len(result.faults)
            if result.faults and self.first_fault is None:
                fault = result.faults[0]
                values = self._values(result.deal, result.bots[fault.seat - 1])
                self.first_fault = FaultInMatch(fault, result.id, values)

    def _leads(self, store: Store, results: Sequence[Result], jobs: int | None) -> list[float]:
        """How far `PLUS` was ahead in each match."""
        if self.plan.evaluator is None:
            return [_lead_in_wins(result) for result in results]
        rules, leads = self._state.config.rules, []
        with open_analysis(store, jobs) as analysis:
            analysis.judge(results, [ROLLS])
            for result in results:
                seat = result.bots.index(PLUS) + 1
                luck = luck_by_seat(analysis.rolls(result), rules.seats)
                leads.append(lead(points_of(result), seat, rules) - lead(luck, seat, rules))
        return leads


def _lead_in_wins(result: Result) -> float:
    plus, minus = (result.ranks[result.bots.index(bot)] for bot in (PLUS, MINUS))
    if plus == minus:
        return 0.0
    return 1.0 if plus < minus else -1.0


def _both_forfeit_every_pair(results: Sequence[Result]) -> bool:
    return all(
        {result.bots[seat - 1] for result in pair for seat in result.forfeits} == {PLUS, MINUS}
        for pair in zip(results[::2], results[1::2], strict=True)
    )
