"""The one seam behind which all that works only on Linux is kept."""

import sys
from functools import cache

from referee.players.system.portable import System


@cache
def this_system() -> System:
    if sys.platform != "linux":
        return System()
    from referee.players.system.linux import Linux

    return Linux()
