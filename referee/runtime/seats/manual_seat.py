"""A seat for a gRPC bot that its author starts by hand, in a debugger for instance."""

from collections.abc import Callable

from referee.runtime.bot_runtime import BotRuntime
from referee.runtime.seats.seat import MessageListener, Seat
from referee.runtime.transports.connection import Connection
from referee.runtime.transports.inbox import Inbox


class ManualSeat(Seat):
    """A seat that tells the user how to connect a bot, and then waits for that bot."""

    def __init__(
        self,
        runtime: BotRuntime,
        number: int,
        notify: Callable[[str], None],
        listener: MessageListener | None,
    ) -> None:
        super().__init__(listener)
        self._runtime = runtime
        self._number = number
        self._notify = notify

    async def open(self) -> Connection:
        address = await self._runtime.address()
        connection, token = self._runtime.pending_connections.expect(Inbox(self._runtime.stopwatch))
        self._notify(f"Seat {self._number} waits for a gRPC bot started with:")
        self._notify(f"  REFEREE_ADDRESS={address} REFEREE_TOKEN={token}")
        return connection
