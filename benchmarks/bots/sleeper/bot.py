"""Sleeps for 40 ms, and logs how long that really took."""

import os
import time

from referee.sdk import Bot


class Sleeper(Bot):
    def choose(self, turn):
        began = time.perf_counter()
        time.sleep(0.04)
        os.write(2, b"%.2f\n" % ((time.perf_counter() - began) * 1000))
        return turn.moves[-1]


Sleeper().run()
