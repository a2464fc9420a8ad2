"""A log of every message, with an arrow for its direction."""

import json
import time
from typing import TextIO

from referee.games.contract import Json
from referee.players.link import Gone
from referee.players.seat import Tap
from referee.protocol.replies import Answer, Garbled, Hello


class Traffic:
    def __init__(self, file: TextIO) -> None:
        self._file = file
        self._began = time.perf_counter()

    def tap(self, seat: int) -> Tap:
        def show(message: Json | Hello | Answer | Garbled | Gone) -> None:
            match message:
                case Hello():
                    text = '-> {"hello": {}}'
                case Answer():
                    text = "-> " + json.dumps({"answer": message._asdict()})
                case Garbled() | Gone():
                    text = "-> !! " + ascii(message.detail)[1:-1]
                case _:
                    text = "<- " + json.dumps(message)
            print(f"{time.perf_counter() - self._began:9.4f} seat {seat} {text}", file=self._file, flush=True)

        return show
