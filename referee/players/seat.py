"""A seat: all that a running match sees of a player."""

from abc import ABC, abstractmethod
from collections.abc import Callable

from referee.games.contract import Json
from referee.inputs.values import quote
from referee.match.faults import Offence, Reason
from referee.players.link import Gone, Link
from referee.protocol.replies import Answer, Garbled, Hello

# A late bot is waited for this much longer, so that its fault can say how late it was.
OVERRUN_WAIT_MS = 250


class Seat(ABC):
    """Holds the conversation. A subclass supplies the other end of the link."""

    def __init__(self) -> None:
        self.link: Link | None = None
        self._turn_id = 0
        self._abandoned: set[int] = set()

    @abstractmethod
    async def open(self) -> Link | Offence:
        """A link on which a hello is due."""

    @abstractmethod
    async def close(self, grace_s: float) -> None:
        """End what `open` began, once the link is hung up."""

    async def explain(self, offence: Offence) -> Offence:
        """Add what is known of the cause."""
        return offence

    async def start(self, start_ms: float) -> Offence | None:
        link = await self.open()
        if isinstance(link, Offence):
            return link
        self.link, self._turn_id, self._abandoned = link, 0, set()
        arrival = await link.receive(link.stopwatch.now_ms() + start_ms)
        match arrival and arrival.message:
            case Hello():
                return None
            case Gone(reason, detail):
                offence = Offence(reason, detail)
            case Garbled(detail):
                offence = Offence(Reason.MALFORMED, detail)
            case Answer():
                offence = Offence(Reason.MALFORMED, "sent an answer before its hello")
            case _:
                offence = Offence(Reason.NO_START, f"sent no hello within {start_ms:.0f} ms")
        offence = await self.explain(offence)
        await self.stop(0)
        if offence.reason is Reason.CRASH:
            return Offence(Reason.NO_START, f"{offence.detail} before its hello", stderr=offence.stderr)
        return offence

    async def stop(self, grace_s: float) -> None:
        link, self.link = self.link, None
        if link is not None:
            link.hang_up()
        await self.close(grace_s)

    def tell(self, message: Json) -> None:
        if self.link is not None:
            self.link.send(message)

    async def ask(
        self, turn: Callable[[int], Json], limit_ms: float, margin_ms: float
    ) -> tuple[str | Offence, float]:
        """Put a turn to the player. Returns its move or its offence, and the time to charge."""
        link = self.link
        assert link is not None
        self._turn_id += 1
        link.send(turn(self._turn_id))
        sent_ms = link.stopwatch.now_ms()
        patience_ms = limit_ms + margin_ms + OVERRUN_WAIT_MS
        while arrival := await link.receive(sent_ms + patience_ms):
            message, ms = arrival.message, round(max(arrival.at_ms - sent_ms, 0.0), 1)
            if isinstance(message, Answer):
                if message.id == self._turn_id and arrival.at_ms >= sent_ms:
                    return message.move, ms
                if message.id in self._abandoned:
                    self._abandoned.remove(message.id)  # it has had its fault
                    continue
            self._abandoned.add(self._turn_id)
            return self._offence(message), ms
        self._abandoned.add(self._turn_id)
        detail = f"no answer after {patience_ms:.0f} ms, with {max(limit_ms, 0):.0f} ms allowed"
        return Offence(Reason.TIMEOUT, detail, margin_ms + OVERRUN_WAIT_MS), round(patience_ms, 1)

    def _offence(self, message: Answer | Hello | Garbled | Gone) -> Offence:
        match message:
            case Gone(reason, detail):
                return Offence(reason, detail)
            case Garbled(detail):
                return Offence(Reason.MALFORMED, detail)
            case Hello():
                return Offence(Reason.MALFORMED, "sent a second hello")
        if message.id == self._turn_id:
            return Offence(Reason.MALFORMED, f"answered {quote(message.move)} out of turn")
        return Offence(
            Reason.MALFORMED,
            f"answered {quote(message.move)} with id {message.id} when turn {self._turn_id} was due; "
            "answer each turn once, with that turn's id",
        )
