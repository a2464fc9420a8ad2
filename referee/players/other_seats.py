"""Seats that are no process of the referee's: a bot started by hand, and a player in this process."""

from collections.abc import Callable

from referee.games.contract import Json
from referee.players.host import Host
from referee.players.link import Link
from referee.players.seat import Seat
from referee.players.stopwatch import Stopwatch
from referee.protocol.replies import Answer, Hello


class ManualSeat(Seat):
    """For a gRPC bot that its author starts, in a debugger for instance."""

    def __init__(self, host: Host, invite: Callable[[str, str], None]) -> None:
        super().__init__()
        self._host = host
        self._invite = invite

    async def open(self) -> Link:
        link = Link(self._host.stopwatch)
        self._invite(await self._host.address(), self._host.doorway.expect(link))
        return link


class InnerSeat(Seat):
    """Gives each message to a function, which may call `answer` then or later."""

    def __init__(self, stopwatch: Stopwatch, receive: Callable[["InnerSeat", Json], None]) -> None:
        super().__init__()
        self._stopwatch = stopwatch
        self._receiver = receive

    async def open(self) -> Link:
        link = Link(self._stopwatch)
        link.send = lambda message: self._receiver(self, message)
        link.deliver(Hello(""))
        return link

    def answer(self, turn_id: int, move: str) -> None:
        if self.link is not None:
            self.link.deliver(Answer(turn_id, move))
