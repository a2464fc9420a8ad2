"""One bot's two-way stream, whatever carries it."""

import asyncio
from collections import deque
from collections.abc import Callable
from typing import NamedTuple

from referee.games.contract import Json
from referee.match.faults import Reason
from referee.match.limits import Limits
from referee.players.stopwatch import Stopwatch
from referee.protocol.replies import Reply

_MOST_UNREAD = 64
_MOMENT_MS = 1


class Gone(NamedTuple):
    """Nothing more will come."""

    reason: Reason
    detail: str


CLOSED = Gone(Reason.CRASH, "closed its stream")


class Arrival(NamedTuple):
    message: Reply | Gone
    at_ms: float


class Link:
    """Messages are stamped as they arrive, so that the time until they are read is nobody's."""

    def __init__(self, stopwatch: Stopwatch, message_kb: int = Limits.message_kb) -> None:
        self.stopwatch = stopwatch
        self.most_bytes = message_kb << 10
        self.send: Callable[[Json], None] = lambda message: None
        """Never waits, even for a bot that does not read. The transport sets it, and the next two."""
        self.write: Callable[[bytes], None] = lambda data: None
        self.hang_up: Callable[[], None] = lambda: None
        self.pull: Callable[[int], None] | None = None
        """Waits some milliseconds for a message without the event loop, if the transport can."""
        self.gone: Gone | None = None
        self.unread: deque[Arrival] = deque()
        self._waiter: asyncio.Future[None] | None = None

    def carry_by(
        self, encode: Callable[[Json], bytes], write: Callable[[bytes], None], hang_up: Callable[[], None]
    ) -> None:
        self.send, self.write, self.hang_up = lambda message: write(encode(message)), write, hang_up

    def deliver(self, message: Reply | Gone) -> None:
        """For the transport, which should stop reading once the link is `gone`."""
        if self.gone:
            return
        if len(self.unread) >= _MOST_UNREAD:
            message = Gone(Reason.MALFORMED, f"sent more than {_MOST_UNREAD} messages that nobody asked for")
        if isinstance(message, Gone):
            self.gone = message
        self.unread.append(Arrival(message, self.stopwatch.now_ms()))
        if self._waiter is not None and not self._waiter.done():
            self._waiter.set_result(None)

    def receive_at_once(self) -> Arrival | None:
        """The next message if it comes within a moment, and the loop has no other work due."""
        if self.pull and not self.unread and self.stopwatch.has_a_moment():
            self.pull(_MOMENT_MS)
        return self.unread.popleft() if self.unread else None

    async def receive(self, until_ms: float) -> Arrival | None:
        """The next message, or None if there is none by that time."""
        if not self.unread:
            waiter = self._waiter = asyncio.get_running_loop().create_future()
            self.stopwatch.alarms[waiter] = until_ms
            try:
                await waiter
            finally:
                del self.stopwatch.alarms[waiter]
        return self.unread.popleft() if self.unread else None
