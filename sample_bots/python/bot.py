"""A starter bot. Make it yours by changing what a move is worth in each game."""

import re

from referee.sdk import Bot, Turn


class Starter(Bot):
    def choose(self, turn: Turn) -> str:
        moves = list(turn.moves)
        self.random.shuffle(moves)  # so that ties are broken at random
        worth = self.epervier if self.match.game == "epervier" else self.strategie
        return max(moves, key=lambda move: worth(move, turn))

    def epervier(self, move: str, turn: Turn) -> float:
        """The hawk captures all it can. An attacker runs for row 13."""
        view = turn.view.epervier
        if view.phase != "walk":
            return 0
        if view.hawk_seat == self.match.seat:
            return move.count("x")  # d13-c7:7xc9xd10
        origin, target, _pips = map(int, re.findall(r"\d+", move))  # c1-e5:6
        return 100 if target == 13 else target - origin

    def strategie(self, move: str, turn: Turn) -> float:
        """Attack when it can, and leave the flag where it is."""
        if "x" in move:  # c5xc9
            return 2
        if "-" not in move:  # sniper@c3, c9?flag or end
            return 0
        origin = move.split("-")[0]  # c4-c5
        piece = next(piece for piece in turn.view.strategie.pieces if piece.square == origin)
        return -1 if piece.kind == "flag" else 1


if __name__ == "__main__":
    Starter().run()
