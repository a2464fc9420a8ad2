"""The 43 bots of the RoShamBo competitions of 1999 and 2000, as OpenSpiel has them.

They need only the events, and speak the stdio protocol without the SDK.
"""

import ctypes
import os
import sys
from typing import Any

import orjson
import pyspiel

_THROWS = ("Rock", "Paper", "Scissors")


class RoshamboBot:
    """One of them, by OpenSpiel's name for it."""

    def __init__(self, name: str, *arguments: str) -> None:
        if arguments:
            sys.exit(f"openspiel:{name} takes no arguments")
        self._name = name
        # Each is told of a whole match even if this one is shorter, since greenberg crashes otherwise.
        throws = pyspiel.ROSHAMBO_NUM_THROWS
        self._game = pyspiel.load_game(f"repeated_game(stage_game=matrix_rps(),num_repetitions={throws})")

    def run(self) -> None:
        answers = os.dup(1)
        os.dup2(2, 1)  # what a bot prints goes to its log
        os.write(answers, b'{"hello": {"unread_fields": ["moves", "view", "history"]}}\n')
        for line in sys.stdin.buffer:
            message = orjson.loads(line)
            if start := message.get("match_start"):
                self._begin(start["seat"], start["seed"])
            elif turn := message.get("turn"):
                answer = {"id": turn["id"], "move": self._choose(turn["events"])}
                os.write(answers, orjson.dumps({"answer": answer}, option=orjson.OPT_APPEND_NEWLINE))

    def _begin(self, seat: int, seed: int) -> None:
        ctypes.CDLL(None).srandom(ctypes.c_uint(seed))  # they draw from the C library's `random`
        self._bot = pyspiel.make_roshambo_bot(seat - 1, self._name)
        self._state = self._game.new_initial_state()
        self._next_throw = self._bot.step(self._state)

    def _choose(self, events: list[Any]) -> str:
        """A bot must be asked in every round, even in one that an opening or the referee played for it."""
        throws = [_THROWS.index(event["plain"]["move"]) for event in events]
        for both in zip(throws[::2], throws[1::2], strict=True):
            self._state.apply_actions(both)
            self._next_throw = self._bot.step(self._state)
        return _THROWS[self._next_throw]
