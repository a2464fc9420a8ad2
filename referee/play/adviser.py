"""A built-in bot that chooses a move for a person: as a hint, or to finish a draft."""

import pkgutil

from referee.bots import RANDOM_TARGET
from referee.game.plugin import BuiltInBot, Game
from referee.match.match import Match
from referee.protocol.messages import SeatMessages
from referee.sdk import Bot
from referee.sdk._bot import respond
from referee.v1.referee_pb2 import PlayResponse

HINTS, FINISHES_DRAFTS = "expert", "greedy"
_THINKING_MS = 400


class Adviser:
    """It is told what a bot in the person's seat would be told, and no more."""

    def __init__(self, game: Game, bot: str, match: Match, seat: int) -> None:
        self._bot: Bot = pkgutil.resolve_name(game.bots.get(bot, BuiltInBot(RANDOM_TARGET)).target)()
        self._messages = SeatMessages(match, seat)
        respond(self._bot, PlayResponse(**self._messages.match_start()))

    def choose(self) -> str:
        turn = self._messages.turn(1)["turn"] | {"time_left_ms": _THINKING_MS, "bank_ms": 0}
        reply = respond(self._bot, PlayResponse(turn=turn))
        assert reply is not None
        return reply.answer.move
