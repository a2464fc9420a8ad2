"""The program that runs a built-in bot: `python -m referee.bots NAME`, or `... module:Class`.

The referee uses the second form when it knows the game, since that loads no other game's code.
"""

import gc
import os
import pkgutil
import sys

from referee.bots import RANDOM_NAME, RANDOM_TARGET

if __name__ == "__main__":
    name, *arguments = sys.argv[1:]
    target = RANDOM_TARGET if name == RANDOM_NAME else name
    answers = os.dup(1)
    os.dup2(2, 1)  # what a game prints as it loads belongs in the log, and not among the answers
    if ":" not in target:
        target, arguments = "referee.bots.any_game:AnyGameBot", [name, *arguments]
    bot = pkgutil.resolve_name(target)(*arguments)
    os.dup2(answers, 1)
    os.close(answers)
    gc.freeze()  # what has been imported stays for good, so no garbage collection need look through it
    bot.run()
