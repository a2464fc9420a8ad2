"""What a bot can do wrong. Code tells faults apart by their code, never by their English text."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, Self

from referee.game.contract import Json
from referee.match.encoding import Encoding, Key


class FaultReason(StrEnum):
    """The broad kind of a fault, which the standings count."""

    TIMEOUT = "timeout"
    ILLEGAL = "illegal"
    MALFORMED = "malformed"
    CRASH = "crash"
    NO_START = "no-start"
    MEMORY = "memory"
    PROCESSES = "processes"


class FaultCode(StrEnum):
    """Exactly what happened. The values are stored, so they never change."""

    LATE_ANSWER = "late-answer"
    NO_ANSWER = "no-answer"
    ILLEGAL_MOVE = "illegal-move"
    NOT_JSON = "not-json"
    NOT_PROTOBUF = "not-protobuf"
    INCOMPLETE_ANSWER = "incomplete-answer"
    UNKNOWN_LINE = "unknown-line"
    EMPTY_REQUEST = "empty-request"
    LINE_TOO_LONG = "line-too-long"
    MESSAGE_TOO_LONG = "message-too-long"
    TOO_MANY_MESSAGES = "too-many-messages"
    ANSWER_BEFORE_HELLO = "answer-before-hello"
    SECOND_HELLO = "second-hello"
    OUT_OF_TURN = "out-of-turn"
    WRONG_ID = "wrong-id"
    STREAM_CLOSED = "stream-closed"
    EXITED = "exited"
    KILLED = "killed"
    NO_HELLO = "no-hello"
    DISCONNECTED = "disconnected"
    PROGRAM_NOT_INSTALLED = "program-not-installed"
    PROGRAM_NEEDS_PATH = "program-needs-path"
    PROGRAM_MISSING = "program-missing"
    NOT_EXECUTABLE = "not-executable"
    CRLF_SCRIPT = "crlf-script"
    CANNOT_RUN = "cannot-run"
    OUT_OF_MEMORY = "out-of-memory"
    MEMORY_LIMIT = "memory-limit"
    PROCESS_LIMIT = "process-limit"
    RAN_WHILE_PAUSED = "ran-while-paused"


# For each reason, its codes with their English sentences. The names in braces are the fault's fields.
_SENTENCES = {
    FaultReason.TIMEOUT: {
        FaultCode.LATE_ANSWER: "answered after {ms} ms, with {allowed_ms} ms allowed",
        FaultCode.NO_ANSWER: "no answer after {ms} ms, with {allowed_ms} ms allowed",
    },
    FaultReason.ILLEGAL: {FaultCode.ILLEGAL_MOVE: "{move} is not one of the legal moves ({examples})"},
    FaultReason.MALFORMED: {
        FaultCode.NOT_JSON: "wrote a line that is not a JSON object in UTF-8: {text}",
        FaultCode.NOT_PROTOBUF: "sent bytes that are not a PlayRequest in valid UTF-8: {text}",
        FaultCode.INCOMPLETE_ANSWER: (
            'sent an answer without a whole number in "id" and text in "move": {text}'
        ),
        FaultCode.UNKNOWN_LINE: "sent neither a hello nor an answer: {text}",
        FaultCode.EMPTY_REQUEST: "sent a PlayRequest with neither a hello nor an answer",
        FaultCode.LINE_TOO_LONG: "wrote a line longer than {limit_kb} KB",
        FaultCode.MESSAGE_TOO_LONG: "sent a message longer than {limit_kb} KB",
        FaultCode.TOO_MANY_MESSAGES: "sent more than {limit} messages that nobody asked for",
        FaultCode.ANSWER_BEFORE_HELLO: "sent an answer before its hello",
        FaultCode.SECOND_HELLO: "sent a second hello",
        FaultCode.OUT_OF_TURN: "answered {move} out of turn",
        FaultCode.WRONG_ID: (
            "answered {move} with id {id} when turn {due_id} was due; "
            "answer each turn once, with that turn's id"
        ),
    },
    FaultReason.CRASH: {
        FaultCode.STREAM_CLOSED: "closed its stream",
        FaultCode.EXITED: "exited with status {status}",
        FaultCode.KILLED: "was killed by {signal}",
    },
    FaultReason.NO_START: {
        FaultCode.NO_HELLO: "sent no hello within {allowed_ms} ms",
        FaultCode.DISCONNECTED: "is no longer connected",
        FaultCode.PROGRAM_NOT_INSTALLED: "{program} is not installed, or not on the PATH",
        FaultCode.PROGRAM_NEEDS_PATH: (
            "{program} is not installed, or not on the PATH; for the bot's own file, write ./{program}"
        ),
        FaultCode.PROGRAM_MISSING: "{program} does not exist in the bot's built copy",
        FaultCode.NOT_EXECUTABLE: (
            "{program} is missing its executable bit; chmod +x {program}, "
            "or name its interpreter in the command"
        ),
        FaultCode.CRLF_SCRIPT: "{program} has CRLF line ends, which break its #! line; save it with LF",
        FaultCode.CANNOT_RUN: "cannot run {program}: {error}",
    },
    FaultReason.MEMORY: {
        FaultCode.OUT_OF_MEMORY: "ran out of memory and ended",
        FaultCode.MEMORY_LIMIT: "used more than {limit_mb} MB of memory",
    },
    FaultReason.PROCESSES: {
        FaultCode.PROCESS_LIMIT: "ran more than {limit} processes",
        FaultCode.RAN_WHILE_PAUSED: "kept waking itself while it was paused",
    },
}
_REASON_OF = {code: reason for reason, sentences in _SENTENCES.items() for code in sentences}


def sentence_of(code: str) -> str | None:
    """The code's sentence, with its fields in braces. None for a code that this release does not know."""
    known = next((own for own in FaultCode if own == code), None)
    return _SENTENCES[_REASON_OF[known]][known] if known else None


def replay_step(steps_before: int) -> int:
    """The number that people see for a step, and that `referee replay --step` takes. It counts from 1."""
    return steps_before + 1


@dataclass(frozen=True)
class Violation:
    """Something that a bot did wrong, before the match has decided what it costs."""

    reason: FaultReason
    detail: str
    """One English sentence that says what happened."""
    overrun_ms: float | None = None
    stderr: str = ""
    """The end of the bot's log, with the start of its crash message."""
    code: str = ""
    """A `FaultCode`. Release 0.1.0 stored none, and a later release may store one that is unknown here."""
    fields: Json = field(default_factory=dict)
    """The values in the sentence, by name."""

    @classmethod
    def of(cls, code: FaultCode, overrun_ms: float | None = None, **fields: str | int) -> Self:
        reason = _REASON_OF[code]
        return cls(reason, _SENTENCES[reason][code].format(**fields), overrun_ms, "", code, fields)

    @property
    def is_clean_exit(self) -> bool:
        return self.code == FaultCode.EXITED and self.fields["status"] == 0


@dataclass(frozen=True, kw_only=True)
class Fault(Violation):
    """A violation with its place in a match, and whether it cost the bot the match."""

    seat: int
    forfeit: bool
    step: int
    """How many steps of the history came before it. People are shown `replay_step`."""
    asked: bool
    """True if it happened when the bot was asked for a move, and False if the bot was starting."""
    ms: float

    @property
    def replay_step(self) -> int:
        """The step that was due. If the fault ended the match, it is one past the end of the history."""
        return replay_step(self.step)


def _decoded_fault(reason: str, **fields: Any) -> Fault:
    return Fault(FaultReason(reason), **fields)


FAULT_ENCODING = Encoding(
    _decoded_fault,
    Key("seat", "seat", int),
    Key("reason", "reason", str),
    Key("forfeit", "forfeit", bool),
    Key("step", "step", int),
    Key("asked", "asked", bool),
    Key("ms", "ms", int | float),
    Key("detail", "detail", str),
    Key("overrun_ms", "overrun_ms", int | float | None),
    Key("stderr", "stderr", str),
    Key("code", "code", str, omitted_value=""),
    Key("fields", "fields", dict, omitted_value={}),
)
