"""A seat for a language model."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING

from referee.game.contract import Json
from referee.inputs.errors import InputError
from referee.match.annotation import with_reasoning
from referee.match.clock import SeatClock
from referee.match.faults import Violation
from referee.match.limits import Limits
from referee.match.match import Match
from referee.match.usage import Usage
from referee.models.completion import Completion
from referee.models.decision import decide
from referee.models.model import Model
from referee.models.prompt import Question, question_for
from referee.protocol.messages import SeatMessages
from referee.protocol.replies import Answer
from referee.runtime.bot_runtime import BotRuntime
from referee.runtime.processes.log import Log
from referee.runtime.program import Program
from referee.runtime.seats.in_process_seat import InProcessSeat
from referee.runtime.seats.seat import MessageListener
from referee.runtime.transports.connection import Connection
from referee.runtime.transports.inbox import Received

if TYPE_CHECKING:
    from referee.models.caller import Caller


class ModelSeat(InProcessSeat):
    """A seat that asks a model for each move. Its log holds the replies that were refused.

    The model is charged only the time of the requests that it answered, and never that of an outage.
    """

    def __init__(
        self,
        runtime: BotRuntime,
        program: Program,
        limits: Limits,
        echo: Callable[[str], object] | None = None,
        listener: MessageListener | None = None,
    ) -> None:
        super().__init__(runtime.stopwatch, lambda seat, message: None)
        assert isinstance(program.details, Model)
        self.model = program.details
        self.caller: Caller | None = None
        """Without one the seat cannot play, so code that knows of no budget cannot call a model."""
        self.log = Log(limits.log_kb << 10, echo=echo)
        self._listener = listener

    async def open(self) -> Connection:
        if self.caller is None:
            raise InputError(f"{self.model.settings.bot}: this command does not take a language model")
        return await super().open()

    def begin_match(
        self, match: Match, number: int, parameters: Mapping[str, float] | None = None
    ) -> SeatMessages:
        if self.match is None or self.match.scheduled is not match.scheduled:
            self.usage = Usage()
        return super().begin_match(match, number, parameters)

    def tell(self, message: Json) -> None:
        """A model is sent nothing but its prompts."""

    async def ask(self, turn: Callable[[int], Json], clock: SeatClock) -> tuple[Answer | Violation, float]:
        match, caller, model = self.match, self.caller, self.model
        assert match is not None and caller is not None and self.usage is not None
        step = len(match.history)

        async def get_reply(question: Question, attempt: int) -> Completion:
            self._show({"prompt": question.prompt})
            return await caller.reply(model, question, match.scheduled.key, f"step {step} attempt {attempt}")

        question = question_for(model, match, self.number)
        outcome, usage, ms = await decide(question, model.settings.max_tokens, get_reply, self._write_log)
        self.usage += usage
        if isinstance(outcome, Violation):
            return outcome, ms
        answer = Answer(step, outcome.move, with_reasoning(None, outcome.reasoning))
        self._show(Received(answer, self._stopwatch.now_ms()))
        return answer, ms

    async def explain(self, violation: Violation) -> Violation:
        return replace(violation, stderr=self.log.tail)

    def _write_log(self, text: str) -> None:
        self.log.write(text.encode(errors="replace"))

    def _show(self, message: Json | Received) -> None:
        if self._listener:
            self._listener(message)
