"""A seat: all that a running match sees of a player."""

from abc import ABC, abstractmethod
from collections.abc import Callable

from referee.games.contract import Json
from referee.inputs.values import quote
from referee.match.clock import Account
from referee.match.faults import Offence, Reason
from referee.players.link import Arrival, Gone, Link
from referee.players.log import Log
from referee.protocol.replies import Answer, Garbled, Hello

# A late bot is waited for this much longer, so that its fault can say how late it was.
OVERRUN_WAIT_MS = 250
# Only a turn that lasts this long is watched for waits for a core, so that quick ones cost nothing.
_WATCH_AFTER_MS = 4

Discount = Callable[[float], float]
"""From the time that a turn has lasted to the time that is the player's own."""
Tap = Callable[[Json | Hello | Answer | Garbled | Gone], None]


class Seat(ABC):
    """Holds the conversation. A subclass supplies the other end of the link."""

    most_stretch: float = 40
    """However little of the time is the player's own, a turn lasts no more than this many times its limit."""

    def __init__(self) -> None:
        self.link: Link | None = None
        self.log = Log(0)
        self.tap: Tap | None = None
        """Is shown every message."""
        self._turn_id = 0
        self._abandoned: set[int] = set()

    @abstractmethod
    async def open(self) -> Link | Offence:
        """A link on which a hello is due."""

    async def close(self, grace_s: float) -> None:  # noqa: B027
        """End what `open` began, once the link is hung up."""

    async def explain(self, offence: Offence) -> Offence:
        """Add what is known of the cause."""
        return offence

    def watch(self) -> Discount:
        """Begin to note time that is not the player's own."""
        return lambda ms: ms

    async def start(self, start_ms: float) -> Offence | None:
        link = await self.open()
        if isinstance(link, Offence):
            return link
        self.link, self._turn_id, self._abandoned = link, 0, set()
        arrival, _ = await self._receive(link, link.stopwatch.now_ms(), start_ms, start_ms)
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
            if self.tap:
                self.tap(message)
            self.link.send(message)

    async def ask(self, turn: Callable[[int], Json], account: Account) -> tuple[str | Offence, float]:
        """Put a turn to the player. Returns its move or its offence, and the time to charge."""
        link = self.link
        assert link is not None
        self._turn_id += 1
        unasked = len(link.unread)
        self.tell(turn(self._turn_id))
        sent_ms, limit_ms = link.stopwatch.now_ms(), account.limit_ms
        patience_ms = limit_ms + account.clock.margin_ms + OVERRUN_WAIT_MS
        while True:
            arrival, ms = await self._receive(link, sent_ms, account.free_ms, patience_ms)
            if arrival is None:
                break
            message, unasked = arrival.message, unasked - 1
            if isinstance(message, Answer):
                if message.id == self._turn_id and unasked < 0:
                    return message.move, ms
                if message.id in self._abandoned:
                    self._abandoned.remove(message.id)  # it has had its fault
                    continue
            self._abandoned.add(self._turn_id)
            return self._offence(message), ms
        self._abandoned.add(self._turn_id)
        detail = f"no answer after {patience_ms:.0f} ms, with {max(limit_ms, 0):.0f} ms allowed"
        return Offence(Reason.TIMEOUT, detail, round(patience_ms - limit_ms, 1)), round(patience_ms, 1)

    async def _receive(
        self, link: Link, since_ms: float, free_ms: float, patience_ms: float
    ) -> tuple[Arrival | None, float]:
        """Waits until the player has had that much time of its own. Up to `free_ms`, no discount matters."""
        discount = None
        if (arrival := link.receive_at_once() or await link.receive(since_ms + _WATCH_AFTER_MS)) is None:
            discount, own_ms, now_ms = (
                self.watch(),
                link.stopwatch.now_ms() - since_ms,
                link.stopwatch.now_ms(),
            )
            while (
                arrival := await link.receive(now_ms + max(patience_ms - own_ms, _WATCH_AFTER_MS))
            ) is None:
                now_ms = link.stopwatch.now_ms()
                own_ms = discount(now_ms - since_ms)
                if own_ms >= patience_ms or now_ms - since_ms > self.most_stretch * patience_ms:
                    return None, patience_ms
        if self.tap:
            self.tap(arrival.message)
        ms = max(arrival.at_ms - since_ms, 0.0)
        return arrival, round(discount(ms) if discount and ms > free_ms else ms, 1)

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
