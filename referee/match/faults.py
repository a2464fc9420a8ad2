"""What a bot can do wrong. Code tells faults apart by their code, never by their English text."""

from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any, Self

from referee.game.contract import Json
from referee.match.encoding import JsonEncoding, Key
from referee.translations.message import Message, fields_of, library_message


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
    """Exactly what happened. The values are stored, so they never change.

    Each is the key of a sentence in `translations/messages/en/faults.toml`.
    """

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
    FLOOD = "flood"
    COMMAND_REFUSED = "command-refused"
    NO_GREETING = "no-greeting"
    NOT_READY = "not-ready"
    UNKNOWN_OPTION = "unknown-option"
    MISSPELT_OPTION = "misspelt-option"
    WRONG_OPTION_VALUE = "wrong-option-value"
    OPTION_OUT_OF_RANGE = "option-out-of-range"
    IGNORES_NODES = "ignores-nodes"
    CUT_OFF_REPLY = "cut-off-reply"
    NO_MOVE_IN_REPLY = "no-move-in-reply"


_CODES = {
    FaultReason.TIMEOUT: (FaultCode.LATE_ANSWER, FaultCode.NO_ANSWER),
    FaultReason.ILLEGAL: (FaultCode.ILLEGAL_MOVE,),
    FaultReason.MALFORMED: (
        FaultCode.NOT_JSON,
        FaultCode.NOT_PROTOBUF,
        FaultCode.INCOMPLETE_ANSWER,
        FaultCode.UNKNOWN_LINE,
        FaultCode.EMPTY_REQUEST,
        FaultCode.LINE_TOO_LONG,
        FaultCode.MESSAGE_TOO_LONG,
        FaultCode.TOO_MANY_MESSAGES,
        FaultCode.ANSWER_BEFORE_HELLO,
        FaultCode.SECOND_HELLO,
        FaultCode.OUT_OF_TURN,
        FaultCode.WRONG_ID,
        FaultCode.FLOOD,
        FaultCode.COMMAND_REFUSED,
        FaultCode.CUT_OFF_REPLY,
        FaultCode.NO_MOVE_IN_REPLY,
    ),
    FaultReason.CRASH: (FaultCode.STREAM_CLOSED, FaultCode.EXITED, FaultCode.KILLED),
    FaultReason.NO_START: (
        FaultCode.NO_HELLO,
        FaultCode.DISCONNECTED,
        FaultCode.PROGRAM_NOT_INSTALLED,
        FaultCode.PROGRAM_NEEDS_PATH,
        FaultCode.PROGRAM_MISSING,
        FaultCode.NOT_EXECUTABLE,
        FaultCode.CRLF_SCRIPT,
        FaultCode.CANNOT_RUN,
        FaultCode.NO_GREETING,
        FaultCode.NOT_READY,
        FaultCode.UNKNOWN_OPTION,
        FaultCode.MISSPELT_OPTION,
        FaultCode.WRONG_OPTION_VALUE,
        FaultCode.OPTION_OUT_OF_RANGE,
        FaultCode.IGNORES_NODES,
    ),
    FaultReason.MEMORY: (FaultCode.OUT_OF_MEMORY, FaultCode.MEMORY_LIMIT),
    FaultReason.PROCESSES: (FaultCode.PROCESS_LIMIT, FaultCode.RAN_WHILE_PAUSED),
}
_REASON_OF: dict[str, FaultReason] = {code: reason for reason, codes in _CODES.items() for code in codes}


def fault_sentence(reason: FaultReason, code: str, fields: Json) -> Message | None:
    """The code's sentence, with an ellipsis for each missing value. None for a code that is unknown here."""
    if code not in _REASON_OF:
        return None
    values = {name: str(fields.get(name, "…")) for name in fields_of(f"faults.{code}")}
    if code == FaultCode.CANNOT_RUN:
        values["error"] = library_message(values["error"])
    sentence = Message(f"faults.{code}", **values)
    if (reason, _REASON_OF[code]) == (FaultReason.NO_START, FaultReason.CRASH):
        return Message("faults.before_hello", fault=sentence)
    return sentence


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
        return cls(_REASON_OF[code], str(Message(f"faults.{code}", **fields)), overrun_ms, "", code, fields)

    def before_hello(self) -> Self:
        """A crash of a bot that had not yet said hello, which is a failure to start."""
        detail = str(Message("faults.before_hello", fault=self.detail))
        return replace(self, reason=FaultReason.NO_START, detail=detail)

    @property
    def message(self) -> str:
        """The `detail`, in a form that a page can translate if its code is known."""
        if (sentence := fault_sentence(self.reason, self.code, self.fields)) is None:
            return self.detail
        return Message.with_text(self.detail, sentence.code, sentence.fields)

    @property
    def message_with_reason(self) -> Message:
        return Message(f"reasons.{self.reason}", fault=self.message)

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
    stops_match: bool = False
    """Whether the referee stopped the match at this forfeit, and did not play on for the seat."""

    @property
    def replay_step(self) -> int:
        """The step that was due. If the fault ended the match, it is one past the end of the history."""
        return replay_step(self.step)


def _decoded_fault(reason: str, **fields: Any) -> Fault:
    return Fault(FaultReason(reason), **fields)


FAULT_ENCODING = JsonEncoding(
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
    Key("stops_match", "stops_match", bool, omitted_value=False),
)
