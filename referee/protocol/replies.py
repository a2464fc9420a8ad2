"""What a bot may say, whichever transport carries it."""

from typing import Literal, NamedTuple

from referee.inputs.values import quote

Transport = Literal["grpc", "stdio"]


class Hello(NamedTuple):
    token: str


class Answer(NamedTuple):
    id: int
    move: str


class Garbled(NamedTuple):
    detail: str

    @classmethod
    def of(cls, problem: str, data: bytes) -> "Garbled":
        return cls(f"{problem}: {quote(data[:200].decode(errors='backslashreplace'))}")


Reply = Hello | Answer | Garbled
