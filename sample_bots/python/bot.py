"""A starter bot. Make it yours by changing what a move is worth in each game."""

import re
import sys

from referee.sdk import Bot, MatchStart, Turn


def row(square: str) -> int:
    return int(square[1:])


def safety(square: str, hawk: str) -> int:
    """How many steps the hawk needs to reach the square, up to 12. It never reaches row 1."""
    steps = abs(ord(square[0]) - ord(hawk[0])) + abs(row(square) - row(hawk))
    return 12 if row(square) == 1 else min(steps, 12)


class Starter(Bot):
    def on_match_start(self, match: MatchStart) -> None:
        self.caution = match.parameters.get("caution", 0.0)  # bot.toml declares it
        print(f"{match.game}, seat {match.seat}, caution {self.caution:g}", file=sys.stderr)

    def choose(self, turn: Turn) -> str:
        moves = list(turn.moves)
        self.random.shuffle(moves)  # so that ties are broken at random
        worth = self.epervier if self.match.game == "epervier" else self.strategie
        best = max(moves, key=lambda move: worth(move, turn))
        self.annotate(evaluation=worth(best, turn))  # replays show it beside the move
        return best

    def epervier(self, move: str, turn: Turn) -> float:
        """The hawk captures all it can. An attacker runs for row 13, and may keep clear of the hawk."""
        view = turn.view.epervier
        if view.phase != "walk":
            return 0
        if view.hawk_seat == self.match.seat:
            return move.count("x")  # d13-c7:7xc9xd10
        origin, target, _pips = re.split("[-:]", move)  # c1-e5:6
        if row(target) == 13:
            return 100
        safety_gained = safety(target, view.hawk) - safety(origin, view.hawk)
        return row(target) - row(origin) + self.caution * safety_gained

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
