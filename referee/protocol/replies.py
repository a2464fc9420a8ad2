"""The messages that a bot may send, whichever transport carries them."""

from typing import NamedTuple

from referee.inputs.values import quote
from referee.match.annotation import Annotation
from referee.match.faults import FaultCode, Violation
from referee.protocol import OPTIONAL_FIELDS


class Hello(NamedTuple):
    """A bot's first message, which says that it is ready. Over gRPC, the token tells which bot it is."""

    token: str
    unread_fields: frozenset[str] = frozenset()
    """The fields of a turn that the bot never reads, and is not sent."""

    @classmethod
    def of(cls, token: str, unread_fields: object) -> "Hello":
        """Names that this release does not know are ignored, since a later one may add fields."""
        named = unread_fields if isinstance(unread_fields, list) else []
        return cls(token, frozenset(field for field in OPTIONAL_FIELDS if field in named))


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
