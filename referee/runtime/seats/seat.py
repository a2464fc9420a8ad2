"""The referee's side of the conversation with one player."""

import asyncio
import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import replace

from referee.game.contract import Json
from referee.inputs.values import quote
from referee.match.clock import SeatClock
from referee.match.faults import FaultCode, FaultReason, Violation
from referee.protocol.replies import Answer, Hello, Malformed, Reply
from referee.runtime.processes.core_limit import CoreLimit
from referee.runtime.processes.log import Log
from referee.runtime.transports.connection import Connection
from referee.runtime.transports.inbox import Disconnected, Inbox, Received

# With this, an answer of a second has faded to 3 ms after 55 turns.
_FADING = 0.9
# A late bot is waited for this much longer, so that its fault can say how late it was.
OVERRUN_WAIT_MS = 250
# Measuring how long a bot waited for a core takes time, so it starts only once a turn has lasted this long.
# Until then a quick bot is waited for without the event loop. That wait must outlast a tick of the kernel, or
# each move would have to reprogram the hardware's timer, which is slow on a virtual machine.
_QUICK_ANSWER_MS = 4
_LOOP_PASS_MS = 8
# CPU time is too coarse to show what a bot did in a shorter stall.
_SHORT_STALL_MS = 15

TimeDiscount = Callable[[float], float]
"""A function from how long a turn has lasted to how much of that the player is charged."""
MessageListener = Callable[[Json | Received], None]


class Seat(ABC):
    """One player, as a running match sees it. A subclass says how to connect to that kind of player."""

    longest_turn_factor: float = 40
    """However little of the time is charged, a turn lasts no more than this many times its limit."""

    outlives_block = False
    """Whether the player stays connected after its block of matches is over."""

    def __init__(self, listener: MessageListener | None = None) -> None:
        """`listener` is shown every message, in both directions."""
        self.connection: Connection | None = None
        """None while the player is not running."""
        self.log = Log(0)
        self.parameters: Mapping[str, float] = {}
        """What the player is told at the start of its next match."""
        self.stalled_turns = 0
        """In how many turns the referee lost so much time that a late answer could have passed."""
        self.core_limit: CoreLimit | None = None
        """The cores that it is kept on, if it is a process with such a limit."""
        self.recent_ms: float = _QUICK_ANSWER_MS
        """The time of its longest recent answer, which fades with each turn."""
        self.on_long_turn: Callable[[Seat], None] = lambda seat: None
        """Called when a turn has lasted a few milliseconds."""
        self._cpu_reading_due_ms = self._loop_pass_due_ms = -math.inf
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
        """Begin to measure the time that the player should not be charged for."""
        return lambda ms: ms

    def read_cpu(self, real_ms: float) -> float:
        """Note the player's CPU time before a turn. Returns the real time until which the reading serves."""
        return math.inf

    def busy_ms(self, since_real_ms: float) -> float:
        """How long the player is known to have been computing since then."""
        return 0.0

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
        self._cpu_reading_due_ms = -math.inf
        received, _ = await self._receive(connection, connection.inbox.stopwatch.now_ms(), start_ms, start_ms)
        match received and received.message:
            case Hello():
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
            detail = f"{violation.detail} before its hello"
            return replace(violation, reason=FaultReason.NO_START, detail=detail)
        return violation

    async def stop(self, grace_s: float) -> None:
        connection, self.connection = self.connection, None
        if connection is not None:
            connection.close()
        await self.close(grace_s)

    def tell(self, message: Json) -> None:
        if self.connection is not None:
            if self._listener:
                self._listener(message)
            self.connection.send(message)

    async def ask(self, turn: Callable[[int], Json], clock: SeatClock) -> tuple[Answer | Violation, float]:
        """Send the player a turn. Returns its answer or its violation, and the time to charge.

        The log then holds all that the player wrote before its answer.
        """
        connection = self.connection
        assert connection is not None
        inbox, stopwatch = connection.inbox, connection.inbox.stopwatch
        self._turn_id += 1
        self.recent_ms *= _FADING
        sent_too_early, question = len(inbox.unread), turn(self._turn_id)
        began_real_ms = stopwatch.real_ms()
        if began_real_ms > self._cpu_reading_due_ms:
            self._cpu_reading_due_ms = self.read_cpu(began_real_ms)
            began_real_ms = stopwatch.real_ms()
        self.tell(question)
        is_quick = connection.can_block and clock.last_charge_ms < _QUICK_ANSWER_MS
        # An alarm means that another table's bot is thinking. Blocking would delay its answer.
        if not is_quick or sent_too_early or self._listener or stopwatch.alarms:
            return await self._wait_for_answer(clock, sent_too_early, stopwatch.now_ms(), began_real_ms)
        sent_ms = stopwatch.before_blocking(_QUICK_ANSWER_MS)
        answer, real_ms = connection.quick_answer(self._turn_id, _QUICK_ANSWER_MS), stopwatch.real_ms()
        if answer and real_ms - began_real_ms <= _QUICK_ANSWER_MS:
            ms = real_ms - stopwatch.lost_ms - sent_ms
            if ms > self.recent_ms:
                self.recent_ms = ms
            if real_ms > self._loop_pass_due_ms:  # or quick bots would keep the event loop from ever running
                self._loop_pass_due_ms = real_ms + _LOOP_PASS_MS
                await asyncio.sleep(0)
            return answer, round(ms * 10) / 10
        if answer:
            inbox.deliver(answer)  # the referee was stalled, so the charge must be worked out
        elif real_ms - began_real_ms > _QUICK_ANSWER_MS:
            self.on_long_turn(self)
        return await self._wait_for_answer(clock, 0, sent_ms, began_real_ms)

    async def _wait_for_answer(
        self, clock: SeatClock, sent_too_early: int, sent_ms: float, began_real_ms: float
    ) -> tuple[Answer | Violation, float]:
        """`sent_too_early` is how many messages were waiting when the turn was sent."""
        connection = self.connection
        assert connection is not None
        stopwatch, limit_ms = connection.inbox.stopwatch, clock.limit_ms
        wait_ms = limit_ms + clock.time_control.margin_ms + OVERRUN_WAIT_MS
        while True:
            received, ms = await self._receive(connection, sent_ms, clock.free_ms, wait_ms, self.on_long_turn)
            if received is None:
                self._abandoned_turns.add(self._turn_id)
                return _no_answer(wait_ms, limit_ms), round(wait_ms, 1)
            message = received.message
            if isinstance(message, Answer) and message.id == self._turn_id and sent_too_early <= 0:
                real_ms = stopwatch.real_ms() - began_real_ms
                self.recent_ms = max(self.recent_ms, real_ms)
                if real_ms > _QUICK_ANSWER_MS:
                    lost_ms = real_ms - max(received.at_ms - sent_ms, 0)
                    ms = self._charge_despite_stalls(ms, lost_ms, began_real_ms, clock)
                self.log.catch_up()
                return message, ms
            if not (isinstance(message, Answer) and message.id in self._abandoned_turns):
                self._abandoned_turns.add(self._turn_id)
                return self._violation_of(message), ms
            self._abandoned_turns.remove(message.id)
            sent_too_early -= 1

    def _charge_despite_stalls(
        self, ms: float, lost_ms: float, began_real_ms: float, clock: SeatClock
    ) -> float:
        """The time to charge for an answer that took `ms`, plus up to `lost_ms` during stalls."""
        if lost_ms <= _QUICK_ANSWER_MS or self.longest_turn_factor == math.inf:
            return ms
        if ms <= clock.limit_ms + clock.time_control.margin_ms < ms + lost_ms:
            self.stalled_turns += 1
        if lost_ms <= _SHORT_STALL_MS:
            return ms
        return round(min(max(ms, self.busy_ms(began_real_ms)), ms + lost_ms), 1)

    async def _receive(
        self,
        connection: Connection,
        sent_ms: float,
        free_ms: float,
        wait_ms: float,
        on_long_wait: Callable[["Seat"], None] = lambda seat: None,
    ) -> tuple[Received | None, float]:
        """The next message and the time to charge for it, or None once `wait_ms` have been charged.

        An answer within `free_ms` costs the player nothing, so no discount is worked out for it.
        """
        inbox, discount = connection.inbox, None
        received = await inbox.receive(sent_ms + _QUICK_ANSWER_MS)
        if received is None:
            on_long_wait(self)
            discount = self.start_discount()
            received = await self._wait_for_slow_answer(inbox, sent_ms, wait_ms, discount)
        if received is None:
            return None, wait_ms
        if self._listener:
            self._listener(received)
        ms = max(received.at_ms - sent_ms, 0.0)
        if discount and ms > free_ms:
            ms = discount(ms)
        return received, round(ms, 1)

    async def _wait_for_slow_answer(
        self, inbox: Inbox, sent_ms: float, wait_ms: float, discount: TimeDiscount
    ) -> Received | None:
        """Each time that the wait runs out, it is extended by the time that was not the player's own."""
        now_ms = inbox.stopwatch.now_ms()
        charged_ms = now_ms - sent_ms
        while True:
            left_ms = max(wait_ms - charged_ms, _QUICK_ANSWER_MS)
            if received := await inbox.receive(now_ms + left_ms):
                return received
            now_ms = inbox.stopwatch.now_ms()
            elapsed_ms = now_ms - sent_ms
            charged_ms = discount(elapsed_ms)
            if charged_ms >= wait_ms or elapsed_ms > self.longest_turn_factor * wait_ms:
                return None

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
