"""The class that a bot extends."""

import random
import sys
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Mapping
from itertools import islice
from typing import Any

from referee.match.annotation import MOST_DEPTH, MOST_MARKS, NOTE_LENGTH
from referee.protocol import OPTIONAL_FIELDS
from referee.sdk._connection import converse
from referee.v1.referee_pb2 import Answer, MatchEnd, MatchStart, PlayRequest, PlayResponse, Turn

_RESIGNATION = "\0resign"  # no game has such a move


class Bot(ABC):
    """The base class of a Python bot.

    Write `choose`, then call `run`. One object plays many matches in turn.
    """

    match: MatchStart
    """The current match: its game, this bot's seat, the options, the clock and this bot's parameters."""

    random: random.Random
    """A generator that is seeded anew for each match.

    A bot that uses no other plays a match the same way again.
    """

    unread_fields: Collection[str] = ()
    """The fields of `Turn` that this bot never reads: any of "moves", "view", "events" and "history".

    The referee leaves them empty, which saves time.
    """

    _referee_annotation: Mapping[str, Any] = {}

    @abstractmethod
    def choose(self, turn: Turn) -> str:
        """Return one of `turn.moves` within `turn.time_left_ms`."""

    def on_match_start(self, match: MatchStart) -> None:  # noqa: B027
        """Called before a match. Time spent here is charged to the first move; load files in `__init__`."""

    def on_match_end(self, end: MatchEnd) -> None:  # noqa: B027
        """Called after a match."""

    def annotate(
        self, *, evaluation: float | None = None, depth: int = 0, note: str = "", marks: Iterable[str] = ()
    ) -> None:
        """Call this in `choose` to say what the bot thinks. Replays show it beside the move.

        `marks` are squares to mark on the board. No other seat is told any of it.
        """
        self._referee_annotation = {
            "evaluation": None if evaluation is None else float(evaluation),
            "depth": min(max(int(depth), 0), MOST_DEPTH),
            "note": str(note)[: NOTE_LENGTH + 1].encode(errors="replace").decode(),
            "marks": [str(mark) for mark in islice([marks] if isinstance(marks, str) else marks, MOST_MARKS)],
        }

    def resign(self) -> str:
        """Write `return self.resign()` in `choose` to give up the match. It is a loss, and no fault."""
        return _RESIGNATION

    def run(self) -> None:
        """Connect to the referee that started this process, and play until it ends the stream."""
        converse(unread_fields_of(self), lambda message: respond(self, message))


def unread_fields_of(bot: Bot) -> list[str]:
    if not set(bot.unread_fields) <= set(OPTIONAL_FIELDS):
        raise ValueError(f"unread_fields must list some of {OPTIONAL_FIELDS}, not {bot.unread_fields!r}")
    return [*bot.unread_fields]


def respond(bot: Bot, message: PlayResponse) -> PlayRequest | None:
    """Pass one of the referee's messages to the bot. Returns the bot's answer if the message is a turn."""
    match message.WhichOneof("message"):
        case "turn":
            bot._referee_annotation = {}
            if message.turn.HasField("history"):
                bot.match.history.MergeFrom(message.turn.history)
            move = bot.choose(message.turn)
            if not isinstance(move, str):
                raise TypeError(f"choose() must return one of turn.moves, not {move!r}")
            if move == _RESIGNATION:
                return PlayRequest(answer=Answer(id=message.turn.id, resigns=True))
            return PlayRequest(answer=Answer(id=message.turn.id, move=move, **bot._referee_annotation))
        case "match_start":
            bot.match = message.match_start
            bot.random = random.Random(bot.match.seed)
            bot.on_match_start(bot.match)
        case "match_end":
            bot.on_match_end(message.match_end)
        case "fault":
            print(f"referee: {message.fault.reason}: {message.fault.detail}", file=sys.stderr)
    return None
