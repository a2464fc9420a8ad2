"""A starter bot. Make it yours by changing what a move is worth."""

import sys
from typing import Any

from referee.sdk import Bot, MatchStart, Turn, plain_data


class Starter(Bot):
    def on_match_start(self, match: MatchStart) -> None:
        print(f"{match.game}, seat {match.seat}", file=sys.stderr)

    def choose(self, turn: Turn) -> str:
        """Chooses at random among the moves that are worth the most."""
        view = plain_data(turn.view)
        worths = {move: self.worth(move, view) for move in turn.moves}
        most = max(worths.values())
        self.annotate(evaluation=most)  # replays show it beside the move
        return self.random.choice([move for move, worth in worths.items() if worth == most])

    def worth(self, move: str, view: dict[str, Any]) -> float:
        """All moves are worth the same for now. The page in rules/ says what the view holds."""
        return 0


if __name__ == "__main__":
    Starter().run()
