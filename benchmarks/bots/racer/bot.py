"""A trivial bot on the SDK."""

from referee.sdk import Bot


class Racer(Bot):
    def choose(self, turn):
        return turn.moves[-1]


Racer().run()
