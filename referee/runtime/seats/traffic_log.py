"""A log of every message, with an arrow for its direction."""

import time
from typing import TextIO

from referee.game.contract import Json
from referee.inputs.text import printable
from referee.protocol.lines import write_line
from referee.protocol.replies import Answer, Hello, Malformed
from referee.runtime.seats.seat import MessageListener
from referee.runtime.transports.inbox import Disconnected, Received


class TrafficLog:
    """Writes the messages to and from each seat to a file, with their times.

    A stdio message and an engine's line are shown as they are. A gRPC message is shown as the line that stdio
    would carry.
    """

    def __init__(self, file: TextIO) -> None:
        self._file = file
        self._began = time.perf_counter()

    def listener(self, seat: int) -> MessageListener:
        def show(message: Json | Received) -> None:
            for text in _texts(message):
                print(
                    f"{time.perf_counter() - self._began:9.4f} seat {seat} {text}",
                    file=self._file,
                    flush=True,
                )

        return show


def _texts(message: Json | Received) -> list[str]:
    if isinstance(message, Received):
        return _received_texts(message)
    for key, arrow in ("to_engine", "<- "), ("from_engine", "-> "):
        if key in message:
            return [arrow + printable(line) for line in message[key]]
    return ["<- " + _text(write_line(message))]


def _received_texts(received: Received) -> list[str]:
    """The message, followed by what is wrong with it, if anything."""
    message, line = received.message, received.line
    if isinstance(message, Malformed | Disconnected):
        return [*(["-> " + _text(line)] if line else []), "-> !! " + printable(message.violation.detail)]
    return ["-> " + _text(line or write_line(_as_json(message)))]


def _as_json(message: Hello | Answer) -> Json:
    if isinstance(message, Hello):
        return {"hello": {"unread_fields": sorted(message.unread_fields)} if message.unread_fields else {}}
    annotation = message.annotation.to_json() if message.annotation else {}
    return {"answer": {"id": message.id, "move": message.move, **annotation}}


def _text(line: bytes) -> str:
    return printable(line.removesuffix(b"\n").decode(errors="backslashreplace"))
