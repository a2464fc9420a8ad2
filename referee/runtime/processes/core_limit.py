"""Keeps bots on as many cores as their limit allows, where Linux allows it.

Cores are claimed, so that the other tables on the machine choose different ones while any are free.
"""

import os
import socket
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress

import psutil

_CLAIM = "\0epervier-arena-bot-core"  # an abstract socket's name, which only one process can hold at a time
_MOST_CLAIMS_ON_A_CORE = 64


class CoreLimit:
    """The cores of one bot, or of the bots of one table if they take turns.

    They stay claimed for as long as they have a user.
    """

    def __init__(
        self, count: int, available: Sequence[int], on_move: Callable[[], None] = lambda: None
    ) -> None:
        self._available = available
        self._count = min(count, len(available))
        self._on_move = on_move
        self._users: set[object] = set()
        self._claims: list[socket.socket] = []
        self._is_crowded = False
        self.cores: tuple[int, ...] = ()

    def add_user(self, user: object) -> None:
        if not self._users:
            self._claim(preferred=[psutil.Process().cpu_num()])
        self._users.add(user)

    def remove_user(self, user: object) -> None:
        self._users.discard(user)
        if not self._users:
            self._release()

    def move_if_crowded(self) -> None:
        """Leave a core that had to be shared, if another has come free."""
        if self._is_crowded:
            before = self.cores
            self._release()
            self._claim(preferred=before)
            if self.cores != before:
                self._on_move()

    def confine(self, pids: Iterable[int]) -> None:
        """Move any thread of these processes that could run elsewhere onto the cores."""
        for thread in threads_of(pids):
            with suppress(OSError):
                if not os.sched_getaffinity(thread).issubset(self.cores):
                    os.sched_setaffinity(thread, self.cores)

    def _claim(self, preferred: Sequence[int]) -> None:
        """Choose the cores with the fewest claims on them."""
        candidates = sorted(self._available, key=lambda core: core not in preferred)
        chosen: list[int] = []
        for place, core in _places(candidates):
            if core not in chosen and self._take(place, core):
                chosen.append(core)
            self._is_crowded = place > 0
            if len(chosen) == self._count:
                break
        else:
            chosen = candidates[: self._count]
        self.cores = tuple(sorted(chosen))

    def _release(self) -> None:
        self._is_crowded = False
        while self._claims:
            self._claims.pop().close()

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
    return ((place, core) for place in range(_MOST_CLAIMS_ON_A_CORE) for core in cores)
