"""What a bot may say, whichever transport carries it."""

from typing import Literal, NamedTuple

from referee.inputs.values import quote
from referee.match.faults import FaultCode, Violation

Transport = Literal["grpc", "stdio"]


class Hello(NamedTuple):
    token: str


class Answer(NamedTuple):
    id: int
    move: str


class Malformed(NamedTuple):
    """Something from a bot that is neither a hello nor an answer."""

    violation: Violation

    @classmethod
    def of(cls, code: FaultCode, data: bytes) -> "Malformed":
        return cls(Violation.of(code, text=quote(data[:200].decode(errors="backslashreplace"))))


Reply = Hello | Answer | Malformed
