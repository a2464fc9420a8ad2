"""The sandbox and the other features that depend on the system. Linux-only code is reached from here."""

import sys
from functools import cache

from referee.runtime.sandbox.portable import System


@cache
def this_system() -> System:
    if sys.platform != "linux":
        return System()
    from referee.runtime.sandbox.linux import Linux

    return Linux()
