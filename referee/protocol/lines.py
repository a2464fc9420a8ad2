"""The stdio format of messages: one JSON object on each line. What a bot sends may be any bytes at all."""

from functools import partial
from typing import Any

import orjson

from referee.game.contract import Json
from referee.match.annotation import read_annotation
from referee.match.faults import FaultCode
from referee.protocol.replies import Answer, Hello, Malformed, Reply

# The keys inside these belong to a game or to the bot, so a later release cannot add any.
_FREE_KEYS = ("plain", "parameters")

write_line = partial(orjson.dumps, option=orjson.OPT_APPEND_NEWLINE)


def read_line(line: bytes) -> Reply:
    try:
        message = orjson.loads(line.removeprefix(b"\xef\xbb\xbf"))
    except ValueError:
        message = None
    if type(message) is not dict:
        return Malformed.of(FaultCode.NOT_JSON, line)
    if type(answer := message.get("answer")) is dict:
        turn_id, move = answer.get("id"), answer.get("move")
        resigns = answer.get("resigns") is True
        if resigns:
            move = ""
        if type(move) is str and (type(turn_id) is int or _is_whole(turn_id)):
            annotation = read_annotation(answer) if len(answer) > 2 else None
            whole_id = turn_id if type(turn_id) is int else int(float(str(turn_id)))
            return Answer(whole_id, move, annotation, resigns)
    if answer is not None:
        return Malformed.of(FaultCode.INCOMPLETE_ANSWER, line)
    if type(hello := message.get("hello")) is dict:
        return Hello.of("", hello.get("unread_fields"))
    return Malformed.of(FaultCode.UNKNOWN_LINE, line)


def future_lines(message: Json) -> list[bytes]:
    """The message as a later release might send it: with unknown fields, and after a message of an unknown
    kind.
    """

    def extended(value: Any) -> Any:
        if isinstance(value, dict):
            known = {key: inner if key in _FREE_KEYS else extended(inner) for key, inner in value.items()}
            return known | {"new_field": {"id": [0.5, None]}}
        return [*map(extended, value)] if isinstance(value, list | tuple) else value

    return [write_line({"new_message": {"id": 0}}), write_line({k: extended(v) for k, v in message.items()})]


def _is_whole(number: object) -> bool:
    """Whether it is a whole number in proto3's JSON, which also allows 7.0 and "7"."""
    digits = str(number).removesuffix(".0")
    return digits.isascii() and digits.isdigit() and len(digits) <= 10
