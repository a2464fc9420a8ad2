"""A log of every message, with an arrow for its direction."""

import json
import time
from typing import TextIO

from referee.game.contract import Json
from referee.protocol.replies import Answer, Hello, Malformed
from referee.runtime.seats.seat import MessageListener
from referee.runtime.transports.inbox import Disconnected


class TrafficLog:
    """Writes the messages to and from each seat to a file, with their times."""

    def __init__(self, file: TextIO) -> None:
        self._file = file
        self._began = time.perf_counter()

    def listener(self, seat: int) -> MessageListener:
        def show(message: Json | Hello | Answer | Malformed | Disconnected) -> None:
            match message:
                case Hello():
                    text = '-> {"hello": {}}'
                case Answer():
                    text = "-> " + json.dumps({"answer": {"id": message.id, "move": message.move}})
                case Malformed() | Disconnected():
                    text = "-> !! " + ascii(message.violation.detail)[1:-1]
                case _:
                    text = "<- " + json.dumps(message)
            print(f"{time.perf_counter() - self._began:9.4f} seat {seat} {text}", file=self._file, flush=True)

        return show
