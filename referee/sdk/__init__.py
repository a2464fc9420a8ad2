"""What a Python bot imports. The names below are the package's whole public interface.

from referee.sdk import Bot, Turn

class First(Bot):
    def choose(self, turn: Turn) -> str:
        return turn.moves[0]

First().run()
"""

from importlib import import_module
from typing import TYPE_CHECKING

from referee.sdk._bot import Bot
from referee.sdk._deadline import Deadline
from referee.v1.referee_pb2 import MatchEnd, MatchStart, Turn

__all__ = [
    "Bot",
    "Deadline",
    "EpervierState",
    "MatchEnd",
    "MatchResult",
    "MatchStart",
    "Piece",
    "StrategieSampler",
    "StrategieState",
    "Turn",
    "play_match",
]

# These bring the rules with them. A bot that never names one starts without paying for that.
_ON_DEMAND = {
    "EpervierState": "_epervier",
    "MatchResult": "_in_process",
    "Piece": "_strategie",
    "StrategieSampler": "_sampler",
    "StrategieState": "_strategie",
    "play_match": "_in_process",
}

if TYPE_CHECKING:
    from referee.sdk._epervier import EpervierState
    from referee.sdk._in_process import MatchResult, play_match
    from referee.sdk._sampler import StrategieSampler
    from referee.sdk._strategie import Piece, StrategieState
else:

    def __getattr__(name: str) -> object:
        if name not in _ON_DEMAND:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_ON_DEMAND[name]}"), name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
