"""A built-in opponent. It is an ordinary bot, written with the SDK."""

from connect_four.rules import wins
from referee.sdk import Bot, Turn, plain_data


class Greedy(Bot):
    """Wins if it can, blocks if it must, and otherwise plays at random."""

    def choose(self, turn: Turn) -> str:
        columns = plain_data(turn.view)["columns"]
        for seat in self.match.seat, 3 - self.match.seat:
            for move in turn.moves:
                if wins(columns, int(move) - 1, seat):
                    return move
        return self.random.choice(turn.moves)
