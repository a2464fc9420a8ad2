"""Shogi for USI engines."""

from referee.game.contract import Json, Rules
from referee.game.notation import Notation


class ShogiNotation(Notation):
    """OpenSpiel already writes its moves as USI does."""

    protocol = "usi"
    colours = "bw"

    def __init__(self, rules: Rules, position: Json | None) -> None:
        super().__init__(rules, position)
        self.start = "startpos"

    def play(self, step: str) -> str:
        return step

    def read(self, move: str) -> str:
        return move

    def write(self, move: str) -> str:
        return move
