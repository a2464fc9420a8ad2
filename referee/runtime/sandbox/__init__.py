"""The one seam behind which all that works only on Linux is kept."""

import sys
from functools import cache

from referee.runtime.sandbox.portable import System


@cache
def this_system() -> System:
    if sys.platform != "linux":
        return System()
    from referee.runtime.sandbox.linux import Linux

    return Linux()
