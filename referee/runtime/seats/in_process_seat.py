"""A seat for a player that is a function in the referee's own process."""

from collections.abc import Callable
from functools import partial

from referee.game.contract import Json
from referee.protocol.replies import Answer, Hello
from referee.runtime.seats.seat import Seat
from referee.runtime.stopwatch import Stopwatch
from referee.runtime.transports.connection import Connection
from referee.runtime.transports.inbox import Inbox


class InProcessSeat(Seat):
    """A seat that gives each message to a function, which may call `answer` at once or later."""

    def __init__(self, stopwatch: Stopwatch, handler: Callable[["InProcessSeat", Json], None]) -> None:
        super().__init__()
        self._stopwatch = stopwatch
        self._handler = handler

    async def open(self) -> Connection:
        inbox = Inbox(self._stopwatch)
        inbox.deliver(Hello(""))
        return _FunctionConnection(inbox, partial(self._handler, self))

    def answer(self, turn_id: int, move: str) -> None:
        if self.connection is not None:
            self.connection.inbox.deliver(Answer(turn_id, move))

    def resign(self, turn_id: int) -> None:
        if self.connection is not None:
            self.connection.inbox.deliver(Answer(turn_id, "", resigns=True))


class _FunctionConnection(Connection):
    def __init__(self, inbox: Inbox, handler: Callable[[Json], None]) -> None:
        super().__init__(inbox)
        self._handler = handler

    def send(self, message: Json) -> None:
        self._handler(message)

    def close(self) -> None:
        """A function holds nothing that needs closing."""
