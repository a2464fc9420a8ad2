"""Shogi for USI engines."""

from referee.game.contract import Rules, State
from referee.game.notation import Notation


class ShogiNotation(Notation):
    """OpenSpiel already writes its moves as USI does."""

    protocol = "usi"
    colours = "bw"

    def __init__(self, rules: Rules, first: State) -> None:
        super().__init__(rules, first)
        self.start = "startpos"

    def read(self, state: State, move: str) -> str:
        return move

    def write(self, state: State, move: str) -> str:
        return move
