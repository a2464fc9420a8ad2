"""The weakest opponent: any legal move, each as likely as the next."""

from referee.sdk import Bot, Turn


class Random(Bot):
    """The built-in `random`, which plays any game."""

    unread_fields = ("view", "events", "history")

    def choose(self, turn: Turn) -> str:
        return self.random.choice(turn.moves)
