"""One bot's two-way stream, whatever carries it."""

import asyncio
from collections import deque
from collections.abc import Callable
from typing import NamedTuple

from referee.games.contract import Json
from referee.match.faults import Reason
from referee.players.stopwatch import Stopwatch
from referee.protocol.replies import Reply

_MOST_UNREAD = 64


class Gone(NamedTuple):
    """Nothing more will come."""

    reason: Reason
    detail: str


class Arrival(NamedTuple):
    message: Reply | Gone
    at_ms: float


class Link:
    """Messages are stamped as they arrive, so that the time until they are read is nobody's."""

    def __init__(self, stopwatch: Stopwatch) -> None:
        self.stopwatch = stopwatch
        self.send: Callable[[Json], None] = lambda message: None
        """Never waits, even for a bot that does not read. The transport sets it, and `hang_up`."""
        self.hang_up: Callable[[], None] = lambda: None
        self.gone: Gone | None = None
        self._unread: deque[Arrival] = deque()
        self._waiter: asyncio.Future[None] | None = None

    def deliver(self, message: Reply | Gone) -> None:
        """For the transport, which should stop reading once the link is `gone`."""
        if self.gone:
            return
        if len(self._unread) >= _MOST_UNREAD:
            message = Gone(Reason.MALFORMED, f"sent more than {_MOST_UNREAD} messages that nobody asked for")
        if isinstance(message, Gone):
            self.gone = message
        self._unread.append(Arrival(message, self.stopwatch.now_ms()))
        if self._waiter is not None and not self._waiter.done():
            self._waiter.set_result(None)

    async def receive(self, until_ms: float) -> Arrival | None:
        """The next message, or None if there is none by that time."""
        if not self._unread:
            waiter = self._waiter = asyncio.get_running_loop().create_future()
            self.stopwatch.alarms[waiter] = until_ms
            try:
                await waiter
            finally:
                del self.stopwatch.alarms[waiter]
        return self._unread.popleft() if self._unread else None
