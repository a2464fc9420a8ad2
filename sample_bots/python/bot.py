"""A starter bot. Make it yours by changing `worth`."""

import re

from referee.sdk import Bot, Turn


class Starter(Bot):
    def choose(self, turn: Turn) -> str:
        moves = list(turn.moves)
        self.random.shuffle(moves)  # so that equal moves are drawn by lot
        return max(moves, key=lambda move: self.worth(move, turn))

    def worth(self, move: str, turn: Turn) -> float:
        """The hawk captures all it can. An attacker runs for row 13."""
        view = turn.view.epervier
        if view.phase != "walk":
            return 0
        if view.hawk_seat == self.match.seat:
            return move.count("x")  # d13-c7:7xc9xd10
        origin, target, _pips = map(int, re.findall(r"\d+", move))  # c1-e5:6
        return 100 if target == 13 else target - origin


if __name__ == "__main__":
    Starter().run()
