"""Keeps a bot on as many cores as its limit allows, where Linux allows it.

A bot claims its cores, so that the other bots on the machine choose different ones while any are free.
"""

import os
import socket
from collections.abc import Iterable, Iterator
from contextlib import suppress

_CLAIM = "\0epervier-arena-bot-core"  # an abstract socket's name, which only one bot can hold at a time
_MOST_BOTS_ON_A_CORE = 64


class CoreLimit:
    """The cores that one bot may use."""

    def __init__(self, count: int) -> None:
        self._available = sorted(os.sched_getaffinity(0))
        self._count = min(count, len(self._available))
        self._claims: list[socket.socket] = []
        self.cores: tuple[int, ...] = ()

    def claim(self) -> bool:
        """Choose the cores with the fewest bots on them. Returns whether they differ from the last ones."""
        self.release()
        own_first = sorted(self._available, key=lambda core: core not in self.cores)
        chosen: list[int] = []
        for place, core in _places(own_first):
            if core not in chosen and self._take(place, core):
                chosen.append(core)
            if len(chosen) == self._count:
                break
        else:
            chosen = own_first[: self._count]
        before, self.cores = self.cores, tuple(sorted(chosen))
        return self.cores != before

    def release(self) -> None:
        """Leave the cores to other bots, until the next claim."""
        while self._claims:
            self._claims.pop().close()

    def confine(self, pids: Iterable[int]) -> None:
        """Move any thread of these processes that could run elsewhere onto the cores."""
        for thread in threads_of(pids):
            with suppress(OSError):
                if not os.sched_getaffinity(thread).issubset(self.cores):
                    os.sched_setaffinity(thread, self.cores)

    def _take(self, place: int, core: int) -> bool:
        claim = socket.socket(socket.AF_UNIX)
        try:
            claim.bind(f"{_CLAIM}-{core}-{place}")
        except OSError:
            claim.close()
            return False
        self._claims.append(claim)
        return True


def threads_of(pids: Iterable[int]) -> Iterator[int]:
    for pid in pids:
        with suppress(OSError):
            yield from map(int, os.listdir(f"/proc/{pid}/task"))  # noqa: PTH208


def _places(cores: list[int]) -> Iterator[tuple[int, int]]:
    """The first place on every core, then the second place on every core, and so on."""
    return ((place, core) for place in range(_MOST_BOTS_ON_A_CORE) for core in cores)
