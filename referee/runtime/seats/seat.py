"""The referee's side of the conversation with one player."""

import asyncio
import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping

from referee.game.contract import Json
from referee.inputs.values import quote
from referee.match.clock import SeatClock
from referee.match.faults import FaultCode, FaultReason, Violation
from referee.match.match import Match
from referee.match.usage import Usage
from referee.protocol.messages import SeatMessages
from referee.protocol.replies import Answer, Hello, Malformed, Reply
from referee.runtime.processes.core_limit import CoreLimit
from referee.runtime.processes.log import Log
from referee.runtime.seats.turn_timer import QUICK_ANSWER_MS, TimeDiscount, TurnTimer
from referee.runtime.transports.connection import Connection
from referee.runtime.transports.inbox import Disconnected, Inbox, Received

# A late bot is waited for this much longer, so that its fault can say how late it was.
OVERRUN_WAIT_MS = 250
_LOOP_PASS_MS = 8

MessageListener = Callable[[Json | Received], None]


class Seat(ABC):
    """One player, as a running match sees it. A subclass says how to connect to that kind of player.

    A seat is also its timer's `Meter`. Unless a subclass knows better, a player is charged all of its time.
    """

    longest_turn_factor: float = 40

    outlives_block = False
    """Whether the player stays connected after its block of matches is over."""

    def __init__(self, listener: MessageListener | None = None) -> None:
        """`listener` is shown every message, in both directions."""
        self.connection: Connection | None = None
        """None while the player is not running."""
        self.match: Match | None = None
        """The match that it plays. This holds every secret, which the seat must keep from its player."""
        self.number = 0
        """Its place in that match, counted from 1."""
        self.log = Log(0)
        self.parameters: Mapping[str, float] = {}
        """What the player is told at the start of its next match."""
        self.unread_fields: frozenset[str] = frozenset()
        """The fields of a turn that the player has asked not to be sent."""
        self.usage: Usage | None = None
        """The tokens that it has used in this match, if it is a language model."""
        self.stalled_turns = 0
        """In how many turns the referee lost so much time that a late answer could have passed."""
        self.core_limit: CoreLimit | None = None
        """The cores that it is kept on, if it is a process with such a limit."""
        self.on_long_turn: Callable[[Seat], None] = lambda seat: None
        """Called when a turn has lasted a few milliseconds."""
        self._timer: TurnTimer | None = None
        self._loop_pass_due_ms = -math.inf
        self._listener = listener
        self._turn_id = 0
        self._abandoned_turns: set[int] = set()
        """The turns that have already cost a fault. A late answer to one of them is ignored."""

    @abstractmethod
    async def open(self) -> Connection | Violation:
        """Start the player. Returns the connection on which its hello is due."""

    async def close(self, grace_s: float) -> None:  # noqa: B027
        """End what `open` began. The connection is already closed."""

    async def explain(self, violation: Violation) -> Violation:
        """The violation, with what is known of its cause added."""
        return violation

    def start_discount(self) -> TimeDiscount:
        return lambda ms: ms

    def read_cpu(self, real_ms: float) -> None:  # noqa: B027
        pass

    def busy_ms(self, since_real_ms: float) -> float:
        return 0.0

    @property
    def recent_ms(self) -> float:
        """The time of its longest recent answer."""
        return self._timer.recent_ms if self._timer else QUICK_ANSWER_MS

    def pause(self) -> None:  # noqa: B027
        """Keep the player from using the CPU, if it is a process on this machine."""

    def resume(self) -> None:  # noqa: B027
        """End its pause."""

    def move_to(self, core_limit: CoreLimit) -> None:
        self.core_limit = core_limit

    @property
    def has_held_threads(self) -> bool:
        """Whether it has threads that wait for each other, because it has only one core."""
        return False

    @property
    def can_play(self) -> bool:
        """False once the player is gone for good."""
        return True

    async def start(self, start_ms: float) -> Violation | None:
        """Start the player, and wait for its hello."""
        connection = await self.open()
        if isinstance(connection, Violation):
            return connection
        self.connection, self._turn_id, self._abandoned_turns = connection, 0, set()
        self._timer = timer = TurnTimer(connection.inbox.stopwatch, self)
        timer.start()
        received = await self._receive(connection.inbox, timer, start_ms)
        match received and received.message:
            case Hello(unread_fields=unread_fields):
                self.unread_fields = unread_fields
                return None
            case Disconnected(violation) | Malformed(violation):
                pass
            case Answer():
                violation = Violation.of(FaultCode.ANSWER_BEFORE_HELLO)
            case _:
                violation = Violation.of(FaultCode.NO_HELLO, allowed_ms=round(start_ms))
        violation = await self.explain(violation)
        await self.stop(0)
        if violation.reason is FaultReason.CRASH:
            return violation.before_hello()
        return violation

    async def stop(self, grace_s: float) -> None:
        connection, self.connection = self.connection, None
        if connection is not None:
            connection.close()
        await self.close(grace_s)

    def begin_match(
        self, match: Match, number: int, parameters: Mapping[str, float] | None = None
    ) -> SeatMessages:
        """Tell the player that a match begins, by default with its own `parameters`.

        Returns the builder of its further messages.
        """
        self.match, self.number = match, number
        messages = self.messages_for(match, number)
        self.tell(messages.match_start(self.parameters if parameters is None else parameters))
        return messages

    def messages_for(self, match: Match, number: int) -> SeatMessages:
        """A seat whose player speaks another protocol may build other messages."""
        return SeatMessages(match, number, self.unread_fields)

    def tell(self, message: Json) -> None:
        if self.connection is not None:
            if self._listener:
                self._listener(message)
            self.connection.send(message)

    async def ask(self, turn: Callable[[int], Json], clock: SeatClock) -> tuple[Answer | Violation, float]:
        """Send the player a turn. Returns its answer or its violation, and the time to charge.

        The log then holds all that the player wrote before its answer.
        """
        connection, timer = self.connection, self._timer
        assert connection is not None and timer is not None
        inbox = connection.inbox
        self._turn_id += 1
        sent_too_early, question = len(inbox.unread), turn(self._turn_id)
        timer.before_sending()
        self.tell(question)
        # An alarm means that another table's bot is thinking. Blocking would delay its answer.
        may_block = connection.can_block and not (sent_too_early or self._listener or inbox.stopwatch.alarms)
        blocking_ms = timer.blocking_ms(clock) if may_block else 0
        timer.start(blocking_ms)
        if blocking_ms:
            answer = connection.quick_answer(self._turn_id, blocking_ms)
            if answer and (ms := timer.quick_charge()) is not None:
                if timer.began_real_ms > self._loop_pass_due_ms:
                    self._loop_pass_due_ms = timer.began_real_ms + _LOOP_PASS_MS
                    await asyncio.sleep(0)  # or quick bots would keep the event loop from ever running
                return answer, ms
            if answer:
                inbox.deliver(answer)  # the referee was stalled, so the charge must be worked out
            elif not timer.is_still_quick:
                self.on_long_turn(self)
        return await self._wait_for_answer(inbox, timer, clock, sent_too_early)

    async def _wait_for_answer(
        self, inbox: Inbox, timer: TurnTimer, clock: SeatClock, sent_too_early: int
    ) -> tuple[Answer | Violation, float]:
        """`sent_too_early` is how many messages were waiting when the turn was sent."""
        wait_ms = clock.limit_ms + clock.time_control.margin_ms + OVERRUN_WAIT_MS
        while received := await self._receive(inbox, timer, wait_ms, self.on_long_turn):
            message = received.message
            if isinstance(message, Answer) and message.id == self._turn_id and sent_too_early <= 0:
                ms = timer.charge_for_answer(received.at_ms, clock)
                self.stalled_turns += timer.had_stall
                self.log.catch_up()
                return message, ms
            if not (isinstance(message, Answer) and message.id in self._abandoned_turns):
                self._abandoned_turns.add(self._turn_id)
                return self._violation_of(message), timer.charge(received.at_ms, clock)
            self._abandoned_turns.remove(message.id)
            sent_too_early -= 1
        self._abandoned_turns.add(self._turn_id)
        return _no_answer(wait_ms, clock.limit_ms), round(wait_ms, 1)

    async def _receive(
        self,
        inbox: Inbox,
        timer: TurnTimer,
        wait_ms: float,
        on_long_wait: Callable[["Seat"], None] = lambda seat: None,
    ) -> Received | None:
        """The next message, or None once the player has been charged `wait_ms`."""
        received = await inbox.receive(timer.quick_until_ms)
        if received is None:
            on_long_wait(self)
            timer.start_discount()
            while received is None and (until_ms := timer.wait_until_ms(wait_ms)) is not None:
                received = await inbox.receive(until_ms)
        if received and self._listener:
            self._listener(received)
        return received

    def _violation_of(self, message: Reply | Disconnected) -> Violation:
        if isinstance(message, Disconnected | Malformed):
            return message.violation
        if isinstance(message, Hello):
            return Violation.of(FaultCode.SECOND_HELLO)
        if message.id == self._turn_id:
            return Violation.of(FaultCode.OUT_OF_TURN, move=quote(message.move))
        return Violation.of(FaultCode.WRONG_ID, move=quote(message.move), id=message.id, due_id=self._turn_id)


def _no_answer(waited_ms: float, limit_ms: float) -> Violation:
    overrun_ms = round(waited_ms - limit_ms, 1)
    return Violation.of(
        FaultCode.NO_ANSWER, overrun_ms, ms=round(waited_ms), allowed_ms=round(max(limit_ms, 0))
    )
