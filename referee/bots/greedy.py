"""The built-in `greedy`: it plays the move that looks best right now, without looking at the replies."""

from abc import abstractmethod
from collections.abc import Callable

from referee.bots.any_game import AnyGameBot
from referee.sdk import Bot, Turn


class Greedy(AnyGameBot):
    """`greedy` for every game that has one."""

    def __init__(self) -> None:
        super().__init__("greedy")


class GreedyBot(Bot):
    """The base of each game's `greedy`. It chooses at random among the moves that score best."""

    @abstractmethod
    def move_scorer(self, turn: Turn) -> Callable[[str], float]:
        """A function that says how good each of the turn's moves looks."""

    def choose(self, turn: Turn) -> str:
        score = self.move_scorer(turn)
        scores = {move: score(move) for move in turn.moves}
        best = max(scores.values())
        return self.random.choice([move for move, value in scores.items() if value == best])
