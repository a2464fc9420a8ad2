"""The move that looks best right now, with no look at the replies. Equal moves are drawn by lot."""

from collections.abc import Callable

from referee.bots.greedy import epervier, strategie
from referee.sdk import Bot, MatchStart, Turn

_MOVE_SCORERS: dict[str, Callable[[MatchStart, Turn], Callable[[str], float]]] = {
    "epervier": epervier.move_scorer,
    "strategie": strategie.move_scorer,
}


class Greedy(Bot):
    def choose(self, turn: Turn) -> str:
        worth = _MOVE_SCORERS[self.match.game](self.match, turn)
        worths = {move: worth(move) for move in turn.moves}
        most = max(worths.values())
        return self.random.choice([move for move, value in worths.items() if value == most])
