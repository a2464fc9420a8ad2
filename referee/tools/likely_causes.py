"""Advice for a bot's author: the usual cause of each kind of fault."""

from referee.match.faults import FaultCode, FaultReason, Violation
from referee.protocol.replies import Transport

_BY_CODE: dict[str, str] = {
    FaultCode.NOT_JSON: "A debug print on stdout, which is only for messages: print to stderr.",
    FaultCode.WRONG_ID: "A wrong id: copy it from the turn, and answer each turn once.",
    FaultCode.OUT_OF_TURN: "An answer to a message that is not a turn: answer only turns.",
    FaultCode.ANSWER_BEFORE_HELLO: 'The first message must be {"hello": {}}, sent once the bot is ready.',
    FaultCode.SECOND_HELLO: "A process says hello once, however many matches it plays.",
    FaultCode.ILLEGAL_MOVE: "Answer with one of the turn's moves, exactly as it is written.",
    FaultCode.LATE_ANSWER: "It thinks too long: keep within the turn's time_left_ms.",
}

# These are other programs' messages, so their text is all that there is to go by.
_BY_OUTPUT = {
    "No module named": (
        'A missing package: list it in requirements.txt, and set dependencies = "requirements.txt".'
    ),
    "Cannot find": 'A missing package: list it in package.json, and set dependencies = "package.json".',
    "Read-only file system": "The bot's folder is read-only: write under REFEREE_SCRATCH.",
    "\r": "CRLF line ends in a script: save it with LF.",
    "token is wrong": "The hello must carry the value of REFEREE_TOKEN.",
}


def likely_cause(violation: Violation, transport: Transport) -> str:
    """A sentence of advice, or empty text if there is none."""
    if violation.reason is FaultReason.NO_START and transport == "grpc" and '"hello"' in violation.stderr:
        return 'It speaks JSON lines: set transport = "stdio" in bot.toml.'
    if cause := cause_in_output(violation.stderr):
        return cause
    if violation.code in (FaultCode.NO_HELLO, FaultCode.NO_ANSWER):
        if transport == "stdio":
            return "An unflushed stdout: flush after every line. Or it is too slow."
        return "It is too slow, or stuck."
    if violation.reason in (FaultReason.CRASH, FaultReason.NO_START):
        return (
            "An error in the bot: see what it wrote."
            if violation.stderr
            else "It ended before its stream did."
        )
    return _BY_CODE.get(violation.code, "")


def cause_in_output(output: str) -> str:
    text = output.replace("\r\n", "\n")
    return next((cause for sign, cause in _BY_OUTPUT.items() if sign in text), "")
