"""The messages that have come from one bot and have not been read yet."""

import asyncio
from collections import deque
from typing import NamedTuple

from referee.match.faults import FaultCode, Violation
from referee.match.limits import Limits
from referee.protocol.replies import Reply
from referee.runtime.stopwatch import Stopwatch

_MOST_UNREAD = 64


class Disconnected(NamedTuple):
    """The last entry of an inbox: nothing more will come, for this reason."""

    violation: Violation


CLOSED = Disconnected(Violation.of(FaultCode.STREAM_CLOSED))


class Received(NamedTuple):
    """A message with the time at which it arrived."""

    message: Reply | Disconnected
    at_ms: float
    line: bytes = b""
    """Over stdio, the message as the bot wrote it."""


class Inbox:
    """A queue of one bot's messages.

    It notes when each arrives, so that the bot is not charged for the wait until it is read.
    """

    def __init__(self, stopwatch: Stopwatch, message_kb: int = Limits.message_kb) -> None:
        self.stopwatch = stopwatch
        self.message_kb = message_kb
        """The longest message that the transport may accept."""
        self.is_closed = False
        self.unread: deque[Received] = deque()
        self._waiter: asyncio.Future[None] | None = None

    def deliver(self, message: Reply | Disconnected, line: bytes = b"") -> None:
        """Called by the transport, which should stop reading once the inbox is closed."""
        if self.is_closed:
            return
        if len(self.unread) >= _MOST_UNREAD:
            message = Disconnected(Violation.of(FaultCode.TOO_MANY_MESSAGES, limit=_MOST_UNREAD))
        self.is_closed = isinstance(message, Disconnected)
        self.unread.append(Received(message, self.stopwatch.now_ms(), line))
        if self._waiter is not None and not self._waiter.done():
            self._waiter.set_result(None)

    async def receive(self, until_ms: float) -> Received | None:
        """The next message, or None if there is none by that time."""
        if not self.unread:
            waiter = self._waiter = asyncio.get_running_loop().create_future()
            self.stopwatch.alarms[waiter] = until_ms
            try:
                await waiter
            finally:
                del self.stopwatch.alarms[waiter]
        return self.unread.popleft() if self.unread else None
