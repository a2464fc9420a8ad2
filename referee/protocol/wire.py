"""Messages as bytes, for both transports. What a bot sends may be any bytes at all."""

from collections.abc import Callable
from typing import Any, Literal, NamedTuple

import orjson
from google.protobuf.message import DecodeError

from referee.games.contract import Json
from referee.inputs.values import quote
from referee.v1.referee_pb2 import PlayRequest, PlayResponse

Transport = Literal["grpc", "stdio"]


class Hello(NamedTuple):
    token: str


class Answer(NamedTuple):
    id: int
    move: str


class Garbled(NamedTuple):
    detail: str


Reply = Hello | Answer | Garbled


def write_protobuf(message: Json) -> bytes:
    return PlayResponse(**message).SerializeToString()


def write_line(message: Json) -> bytes:
    return orjson.dumps(message, option=orjson.OPT_APPEND_NEWLINE)


def read_protobuf(data: bytes) -> Reply:
    try:
        request = PlayRequest.FromString(data)
    except DecodeError:
        return Garbled(f"sent bytes that are not a PlayRequest in valid UTF-8: {_show(data)}")
    match request.WhichOneof("message"):
        case "answer":
            return Answer(request.answer.id, request.answer.move)
        case "hello":
            return Hello(request.hello.token)
    return Garbled("sent a PlayRequest with neither a hello nor an answer")


def read_line(line: bytes) -> Reply:
    try:
        message = orjson.loads(line.removeprefix(b"\xef\xbb\xbf"))
    except ValueError:
        message = None
    match message:
        case {"answer": {"id": int(turn_id), "move": str(move)}} if not isinstance(turn_id, bool):
            return Answer(turn_id, move)
        case {"answer": {"id": float() | str() as turn_id, "move": str(move)}} if _is_whole(turn_id):
            return Answer(int(float(turn_id)), move)  # proto3 JSON lets a number be 7.0 or "7"
        case {"answer": _}:
            return Garbled(f'sent an answer without a whole number in "id" and text in "move": {_show(line)}')
        case {"hello": dict()}:
            return Hello("")
        case dict():
            return Garbled(f"sent neither a hello nor an answer: {_show(line)}")
    return Garbled(f"wrote a line that is not a JSON object in UTF-8: {_show(line)}")


def _is_whole(number: float | str) -> bool:
    digits = str(number).removesuffix(".0")
    return digits.isascii() and digits.isdigit() and len(digits) <= 10


def _show(data: bytes) -> str:
    return quote(data[:200].decode(errors="backslashreplace"))


def _future_protobuf(message: Json) -> list[bytes]:
    unknown = b"\xe2\x76\x03new"  # field 1900, of three bytes
    response = PlayResponse(**message)
    getattr(response, next(iter(message))).MergeFromString(unknown)
    return [unknown, response.SerializeToString() + unknown]


def _future_line(message: Json) -> list[bytes]:
    def extended(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: extended(inner) for key, inner in value.items()} | {"new_field": {"id": [0.5, None]}}
        return [*map(extended, value)] if isinstance(value, list | tuple) else value

    return [write_line({"new_message": {"id": 0}}), write_line({k: extended(v) for k, v in message.items()})]


FROM_THE_FUTURE: dict[Transport, Callable[[Json], list[bytes]]] = {
    "grpc": _future_protobuf,
    "stdio": _future_line,
}
"""A message as a later referee might send it: with unknown fields, and after one of an unknown kind."""
