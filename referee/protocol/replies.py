"""Reads a bot's messages, which may be any bytes at all."""

from typing import NamedTuple

from google.protobuf.message import DecodeError

from referee.inputs.values import quote
from referee.v1.referee_pb2 import PlayRequest


class Hello(NamedTuple):
    token: str


class Answer(NamedTuple):
    id: int
    move: str


class Garbled(NamedTuple):
    detail: str


Reply = Hello | Answer | Garbled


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


def _show(data: bytes) -> str:
    return quote(data[:200].decode(errors="backslashreplace"))
