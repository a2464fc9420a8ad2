"""A Connect Four bot that plays as near to the centre as it can."""

from referee.sdk import Bot, Turn


class Centre(Bot):
    def choose(self, turn: Turn) -> str:
        return min(turn.moves, key=lambda move: abs(int(move) - 4))


Centre().run()
