"""What a Python bot imports. The names below are the package's whole public interface.

from referee.sdk import Bot, Turn

class First(Bot):
    def choose(self, turn: Turn) -> str:
        return turn.moves[0]

First().run()
"""

from typing import TYPE_CHECKING

from referee.on_demand import offer_on_demand
from referee.sdk._bot import Bot
from referee.sdk._deadline import Deadline
from referee.sdk._plain import plain_data
from referee.v1.referee_pb2 import MatchEnd, MatchStart, Turn

__all__ = [
    "Bot",
    "Deadline",
    "EpervierState",
    "GameState",
    "MatchEnd",
    "MatchResult",
    "MatchStart",
    "Piece",
    "StrategieSampler",
    "StrategieState",
    "Turn",
    "move_values",
    "plain_data",
    "play_match",
]

# These bring the rules with them. A bot that never names one starts without paying for that.
_ON_DEMAND = {
    "EpervierState": "referee.games.epervier.lookahead",
    "GameState": "referee.sdk._game_state",
    "MatchResult": "referee.sdk._in_process",
    "Piece": "referee.games.strategie.lookahead.state",
    "StrategieSampler": "referee.games.strategie.lookahead.sampler",
    "StrategieState": "referee.games.strategie.lookahead.state",
    "move_values": "referee.sdk._evaluation",
    "play_match": "referee.sdk._in_process",
}

if TYPE_CHECKING:
    from referee.games.epervier.lookahead import EpervierState
    from referee.games.strategie.lookahead.sampler import StrategieSampler
    from referee.games.strategie.lookahead.state import Piece, StrategieState
    from referee.sdk._evaluation import move_values
    from referee.sdk._game_state import GameState
    from referee.sdk._in_process import MatchResult, play_match
else:
    offer_on_demand(__name__, _ON_DEMAND)
