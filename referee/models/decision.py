"""One decision of a model: the question, and the same again with the reason if the reply will not do."""

from collections.abc import Awaitable, Callable
from typing import NamedTuple

from referee.inputs.text import first_few
from referee.inputs.values import quote
from referee.match.faults import FaultCode, Violation
from referee.match.usage import Usage
from referee.models.completion import Completion
from referee.models.prompt import Question
from referee.models.reply_formats import paragraphs

RETRIES = 2


class Choice(NamedTuple):
    """A legal move, and why the model chose it."""

    move: str
    reasoning: str


class Refusal(NamedTuple):
    """Why a reply will not do."""

    reason: str
    """What the model is told."""
    violation: Violation
    """What it counts as, if there is no retry left."""


class Decision(NamedTuple):
    """How a decision ended, and what all its replies took."""

    outcome: Choice | Violation
    usage: Usage
    ms: float


async def decide(
    question: Question,
    max_tokens: int,
    get_reply: Callable[[Question, int], Awaitable[Completion]],
    on_refusal: Callable[[str], None],
) -> Decision:
    """`get_reply` is also given the number of the attempt. `on_refusal` is shown each refused reply."""
    asked, usage, ms = question, Usage(), 0.0
    for attempt in range(1 + RETRIES):
        reply = await get_reply(asked, attempt)
        usage, ms = usage + reply.usage + Usage(retries=int(attempt > 0)), round(ms + reply.ms, 1)
        verdict = judge(reply, question, max_tokens)
        if isinstance(verdict, Choice):
            return Decision(verdict, usage, ms)
        on_refusal(f"{paragraphs(reply.thoughts, reply.text)}\n[refused: {verdict.violation.detail}]\n")
        asked = question.again(verdict.reason)
    assert isinstance(verdict, Refusal)
    return Decision(verdict.violation, usage, ms)


def judge(reply: Completion, question: Question, max_tokens: int) -> Choice | Refusal:
    """A reply that was cut off is refused even if it names a move, since the rest might have changed it."""
    if reply.is_cut_off:
        return Refusal(
            f"it was cut off at the limit of {max_tokens} tokens. Be much briefer.",
            Violation.of(FaultCode.CUT_OFF_REPLY, limit=max_tokens),
        )
    reasoning, move = question.reply_format.read(reply.text, question.moves)
    if move is None:
        return Refusal(
            f"it did not give one move in the required form. {question.reply_format.instruction}",
            Violation.of(FaultCode.NO_MOVE_IN_REPLY),
        )
    if move not in question.moves:
        examples = first_few(question.moves)
        return Refusal(
            f"{quote(move)} is not one of the legal moves.",
            Violation.of(FaultCode.ILLEGAL_MOVE, move=quote(move), examples=examples),
        )
    return Choice(question.moves[move], paragraphs(reply.thoughts, reasoning))
