"""The messages that a bot may send, whichever transport carries them."""

from typing import NamedTuple

from referee.inputs.values import quote
from referee.match.annotation import Annotation
from referee.match.faults import FaultCode, Violation


class Hello(NamedTuple):
    """A bot's first message, which says that it is ready. Over gRPC, the token tells which bot it is."""

    token: str


class Answer(NamedTuple):
    """A bot's move, with the id of the turn that it answers."""

    id: int
    move: str
    annotation: Annotation | None = None
    resigns: bool = False
    """Whether the bot gives up the match. Its `move` is then ignored."""


class Malformed(NamedTuple):
    """Something from a bot that is neither a hello nor an answer."""

    violation: Violation

    @classmethod
    def of(cls, code: FaultCode, data: bytes) -> "Malformed":
        return cls(Violation.of(code, text=quote(data[:200].decode(errors="backslashreplace"))))


Reply = Hello | Answer | Malformed
