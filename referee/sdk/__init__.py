"""What a Python bot imports. The names below are the package's whole public interface.

from referee.sdk import Bot, Turn

class First(Bot):
    def choose(self, turn: Turn) -> str:
        return turn.moves[0]

First().run()
"""

from referee.sdk._bot import Bot
from referee.v1.referee_pb2 import MatchEnd, MatchStart, Turn

__all__ = ["Bot", "MatchEnd", "MatchStart", "Turn"]
