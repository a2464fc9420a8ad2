"""A game's evaluator, for a bot."""

from referee.game.registry import find_game
from referee.v1.referee_pb2 import MatchStart, Turn


def move_values(match: MatchStart, turn: Turn) -> dict[str, float]:
    """How good each of the turn's moves is, in points. Only the differences between the values matter.

    These are the values that `referee analyse` uses. Raises `InputError` for a game with no evaluator.
    """
    return dict(find_game(match.game).load_evaluator().move_values(match, turn))
