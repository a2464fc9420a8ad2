"""Plays a run's matches that have a language model.

They wait on the network, so they need no workers: all are played in the run's own process. That keeps every
key in that process, and puts every request through one ledger.
"""

import asyncio
from collections import deque
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import AsyncExitStack
from dataclasses import dataclass

from referee.match.config import MatchConfig
from referee.match.record import Record
from referee.match.scheduled import BotId, ScheduledMatch
from referee.match.usage import Usage
from referee.models.caller import Caller
from referee.models.estimate import SeatEstimate, estimate_seat
from referee.models.ledger import Budget, BudgetReachedError, Ledger
from referee.models.model import Model
from referee.runtime.bot_runtime import BotRuntime
from referee.runtime.live_updates import LiveUpdate
from referee.runtime.match_runner import stopping
from referee.runtime.model_runner import CoreQueue, ModelMatchRunner
from referee.runtime.program import Program
from referee.runtime.seats.factory import new_seat
from referee.runtime.seats.model_seat import ModelSeat
from referee.store.journal import StoredJournal
from referee.store.store import Store

Deal = Sequence[ScheduledMatch]

_MARGIN = 1.5
"""A deal is begun beside others only if the budget has room for this much more than a seat has yet used."""


@dataclass(frozen=True)
class ModelPool:
    """What the models' matches share, whichever store they go to."""

    models: Mapping[BotId, Model]
    config: MatchConfig
    budget: Budget
    jobs: int
    runtime: BotRuntime
    cores: CoreQueue
    notify: Callable[[str], None]
    exit_stack: AsyncExitStack

    def matches_for(self, store: Store, programs: Mapping[BotId, Program]) -> "ModelMatches":
        """Each store has its own journal, and so its own spending."""
        journal = StoredJournal(store)
        caller = Caller(
            self.models.values(), Ledger(self.budget, journal), self.notify, self.runtime.stopwatch.now_ms
        )
        self.exit_stack.push_async_exit(caller)
        return ModelMatches(self, programs, journal, caller)


class ModelMatches:
    """The models' matches of one store."""

    def __init__(
        self, pool: ModelPool, programs: Mapping[BotId, Program], journal: StoredJournal, caller: Caller
    ) -> None:
        self.journal = journal
        self.caller = caller
        self.jobs = pool.jobs
        self._pool = pool
        self._programs = programs
        self._free_jobs = asyncio.Semaphore(pool.jobs)
        self._most_in_a_seat: dict[Model, Usage] = {}
        self._estimates: dict[Model, SeatEstimate] = {}

    def seats_a_model(self, bots: Iterable[BotId]) -> bool:
        return any(bot in self._pool.models for bot in bots)

    async def play(
        self, scheduled: ScheduledMatch, show: Callable[[LiveUpdate], None] | None = None
    ) -> Record:
        runtime, limits = self._pool.runtime, scheduled.config.limits
        programs = [self._programs[bot] for bot in scheduled.bots]
        async with self._free_jobs:
            self.caller.raise_if_stopped()
            runtime.cache_user.use(*(folder for program in programs for folder in program.readable))
            seats = [new_seat(runtime, program, limits) for program in programs]
            for seat in seats:
                if isinstance(seat, ModelSeat):
                    seat.caller = self.caller
            async with stopping(seats):
                containment, cores = runtime.containment(limits), self._pool.cores
                runner = ModelMatchRunner(scheduled, seats, containment, show, self.journal, cores)
                record = await runner.play(last=True)
        for seat in seats:
            if isinstance(seat, ModelSeat) and seat.usage:
                earlier = self._most_in_a_seat.get(seat.model, Usage())
                self._most_in_a_seat[seat.model] = max(earlier, seat.usage, key=lambda usage: usage.tokens)
        return record

    async def play_deals(self, deals: Iterable[Deal], keep: Callable[[list[Record]], None]) -> None:
        """Play the deals side by side, and give `keep` each whole one, in their order.

        After an outage, or at the end of the budget, the other deals are left in the journal.
        """
        begun: deque[list[asyncio.Task[Record]]] = deque()
        running: dict[asyncio.Task[Record], ScheduledMatch] = {}
        errors: list[BaseException] = []

        async def wait_for_a_match() -> None:
            done, _ = await asyncio.wait(running, return_when=asyncio.FIRST_COMPLETED)
            for task in done:
                del running[task]
                if error := task.exception():
                    errors.append(error)
                    if not isinstance(error, BudgetReachedError):  # a smaller request may still fit
                        self.caller.stop(error)
            while begun and all(task.done() and not task.exception() for task in begun[0]):
                keep([task.result() for task in begun.popleft()])

        try:
            for deal in deals:
                while running and (
                    len(running) >= self.jobs or not self._can_afford([*running.values(), *deal])
                ):
                    await wait_for_a_match()
                if errors:
                    break
                tasks = {asyncio.create_task(self.play(scheduled)): scheduled for scheduled in deal}
                begun.append(list(tasks))
                running |= tasks
            while running:
                await wait_for_a_match()
        finally:
            for task in running:
                task.cancel()
            await asyncio.gather(*running, return_exceptions=True)
        if errors:
            raise next((error for error in errors if not isinstance(error, BudgetReachedError)), errors[0])

    def _can_afford(self, matches: Sequence[ScheduledMatch]) -> bool:
        """Without this test, the end of a budget would go on many halves of deals."""
        seated = [self._pool.models[bot] for own in matches for bot in own.bots if bot in self._pool.models]
        return self.caller.ledger.has_room_for((model, self._expected_in_a_seat(model)) for model in seated)

    def _expected_in_a_seat(self, model: Model) -> Usage:
        if model in self._most_in_a_seat:
            return self._most_in_a_seat[model] * _MARGIN
        if model not in self._estimates:
            self._estimates[model] = estimate_seat(model, self._pool.config)
        estimate = self._estimates[model]
        return self.caller.ledger.worst_case(model, estimate.bound) * estimate.decisions
