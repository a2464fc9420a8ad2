"""A seat for a bot that runs on its entrant's own machine."""

from referee.match.faults import FaultCode, Violation
from referee.runtime.seats.seat import Seat
from referee.runtime.seats.turn_timer import TimeDiscount
from referee.runtime.transports.connection import Connection


class RemoteSeat(Seat):
    """A seat backed by one stream from an entrant's machine. It cannot be used after the stream ends."""

    outlives_block = True

    def __init__(self, stream: Connection, token: str, latency_ms: int) -> None:
        super().__init__()
        self.token = token
        self.stream = stream
        self._latency_ms = latency_ms
        self._opened = False

    @property
    def can_play(self) -> bool:
        was_stopped = self._opened and self.connection is None
        return not (self.stream.inbox.is_closed or was_stopped)

    async def open(self) -> Connection | Violation:
        opened, self._opened = self._opened, True
        return Violation.of(FaultCode.DISCONNECTED) if opened else self.stream

    def start_discount(self) -> TimeDiscount:
        return lambda ms: max(ms - self._latency_ms, 0)
