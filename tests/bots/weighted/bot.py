"""Needs a numpy and an old protobuf of its own, and a file of weights."""

import google.protobuf
import numpy as np

from referee.sdk import Bot

WEIGHTS = np.loadtxt("weights.txt")


class Weighted(Bot):
    def choose(self, turn):
        print(np.__file__, google.protobuf.__version__)
        return turn.moves[int(WEIGHTS[: len(turn.moves)].argmax())]


Weighted().run()
