"""How an arena outlasts a failure of its machine: it logs the cause, pauses, and tries again."""

import asyncio
import logging
import sqlite3
import time
from collections.abc import Awaitable, Callable

from referee.inputs.errors import MachineError
from referee.inputs.text import printable

log = logging.getLogger(__name__)

MACHINE_FAILURES = (MachineError, OSError, sqlite3.OperationalError)
_LONGEST_PAUSE_S = 30


def pause_s(failures: int) -> int:
    """The pause after that many failures in a row: 1 s, then twice as long each time, up to a limit."""
    return min(1 << (failures - 1), _LONGEST_PAUSE_S)


async def keep_trying(what: str, work: Callable[[], Awaitable[None]]) -> None:
    """Do the work, and begin it again each time that the machine makes it fail."""
    failures = 0
    while True:
        began = time.monotonic()
        try:
            return await work()
        except* MACHINE_FAILURES as errors:
            cause = printable(str(first_error(errors)))
        failures = 1 if time.monotonic() - began > _LONGEST_PAUSE_S else failures + 1
        log.error("%s: %s. Trying again in %d s", what, cause, pause_s(failures))
        await asyncio.sleep(pause_s(failures))


def first_error(error: BaseException) -> BaseException:
    return first_error(error.exceptions[0]) if isinstance(error, ExceptionGroup) else error
