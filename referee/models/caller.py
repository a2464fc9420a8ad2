"""Gets a model's reply to a question: from the journal, or from its endpoint, through any outage."""

import asyncio
import json
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from hashlib import sha256
from typing import Self

from referee.inputs.errors import InputError, MachineError, located
from referee.match.usage import Usage
from referee.models.completion import Completion, most_usage
from referee.models.endpoint import Endpoint
from referee.models.failures import Failure, FailureKind
from referee.models.ledger import BudgetReachedError, Ledger
from referee.models.model import Model
from referee.models.prompt import Question, trial_question

FIRST_PAUSE_S = 1.0
_LONGEST_PAUSE_S = 60
_LONGEST_RETRY_AFTER_S = 300
_NOBODY_LOST = "No bot lost for it"


@dataclass
class _Line:
    """An endpoint, and what all the matches that wait for it know about it."""

    endpoint: Endpoint
    replies: int = 0
    paused_until: float = 0


class Caller:
    """An async context manager that makes all the calls to some models, and charges them to one ledger."""

    def __init__(
        self,
        models: Iterable[Model],
        ledger: Ledger,
        notify: Callable[[str], None],
        now_ms: Callable[[], float],
    ) -> None:
        """Raises `InputError` if a key is missing. `now_ms` is the stopwatch that times the replies."""
        self.ledger = ledger
        self._notify = notify
        self._lines: dict[Model, _Line] = {}
        for model in dict.fromkeys(models):
            with located(f"{model.label}: "):
                self._lines[model] = _Line(Endpoint(model, now_ms))
        ledger.enter(self._lines)
        self._stop: BaseException | None = None
        self._has_stopped = asyncio.Event()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        if any(line.replies for line in self._lines.values()):
            self._notify(self.ledger.describe())
        await asyncio.gather(*(line.endpoint.close() for line in self._lines.values()))

    async def check(self) -> None:
        """Try each model that has not replied before. Raises `InputError` if a setting is wrong."""
        for model in self._lines:
            if not self.ledger.account(model).has_replied:
                with suppress(BudgetReachedError):  # the first match will report it
                    await self._call(model, trial_question(model), lambda completion: None)

    def stop(self, error: BaseException) -> None:
        """Have every later request raise this error. Those under way are paid for, so they go on."""
        self._stop = self._stop or error
        self._has_stopped.set()

    def raise_if_stopped(self) -> None:
        if self._stop:
            raise self._stop

    async def reply(self, model: Model, question: Question, match_key: bytes, place: str) -> Completion:
        """`place` tells this request from any other in the match that has the same question."""
        journal = self.ledger.journal
        entry = sha256(json.dumps([place, question.prompt, question.schema]).encode()).hexdigest()
        if kept := journal.read(match_key, entry):
            return Completion.from_json(kept)
        return await self._call(
            model, question, lambda reply: journal.write(match_key, entry, reply.to_json())
        )

    async def _call(self, model: Model, question: Question, keep: Callable[[Completion], None]) -> Completion:
        line, failures = self._lines[model], 0
        replies_seen = line.replies
        while isinstance(outcome := await self._send(model, question, keep), Failure):
            # A rate limit that lets other requests through is no outage. Others may be this request's own.
            is_only_busy = outcome.is_rate_limit and line.replies > replies_seen
            failures, replies_seen = 1 if is_only_busy else failures + 1, line.replies
            pause_s = max(outcome.retry_after_s, min(FIRST_PAUSE_S * 2 ** (failures - 1), _LONGEST_PAUSE_S))
            was_paused = line.paused_until > time.monotonic()
            # The pause is set even if this match gives up, since an arena will try again by itself.
            line.paused_until = max(line.paused_until, time.monotonic() + pause_s)
            self._raise_if_hopeless(model, outcome, failures)
            if not was_paused:
                self._notify(f"{model.label} {outcome.cause}. It is tried again in {pause_s:.0f} s.")
        return outcome

    async def _send(
        self, model: Model, question: Question, keep: Callable[[Completion], None]
    ) -> Completion | Failure:
        line, bound = self._lines[model], most_usage(question, model.settings.max_tokens)
        await self._wait_until_allowed(model, bound)
        with self.ledger.charging(model, bound) as charge:
            outcome = await line.endpoint.send(question)
            charge.usage = outcome.usage
            if isinstance(outcome, Completion):
                keep(outcome)
                line.replies += 1
                self.ledger.account(model).has_replied = True
        return outcome

    async def _wait_until_allowed(self, model: Model, bound: Usage) -> None:
        """A pause or a stop may begin during the wait for the budget, so each wait has all checked again."""
        while True:
            self.raise_if_stopped()
            if (left_s := self._lines[model].paused_until - time.monotonic()) > 0:
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._has_stopped.wait(), left_s)
            elif self.ledger.must_wait(model, bound):
                await self.ledger.wait_for_a_request()
            else:
                return

    def _raise_if_hopeless(self, model: Model, failure: Failure, failures: int) -> None:
        problem, kind = f"{model.label} {failure.cause}", failure.kind
        is_new = not self.ledger.account(model).has_replied
        if kind is FailureKind.REFUSED_REQUEST and is_new:
            hint = (
                ". If it takes no JSON schema, add answer=marked" if model.settings.answer == "schema" else ""
            )
            raise InputError(problem + hint)
        if kind is FailureKind.UNREACHABLE and is_new:
            raise InputError(f"{problem}. Check url, and that the server is running")
        if kind is FailureKind.WRONG_SETTING and not self._lines[model].replies:
            raise InputError(problem)
        if kind not in (FailureKind.OUTAGE, FailureKind.UNREACHABLE):
            raise MachineError(f"{problem}. {_NOBODY_LOST}")
        if failure.retry_after_s > _LONGEST_RETRY_AFTER_S:
            wait = f"{failure.retry_after_s / 60:,.0f} minutes"
            raise MachineError(f"{problem}, and asks for a wait of {wait}. {_NOBODY_LOST}; run again then")
        if failures >= model.settings.attempts:
            raise MachineError(f"{problem} (attempt {failures}). {_NOBODY_LOST}; run again later")
