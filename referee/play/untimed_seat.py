"""The seat of a person, who has no clock."""

import math
from collections.abc import Callable

from referee.game.contract import Json
from referee.match.clock import SeatClock
from referee.match.faults import Violation
from referee.protocol.replies import Answer
from referee.runtime.seats.in_process_seat import InProcessSeat
from referee.runtime.seats.turn_timer import TimeDiscount


class UntimedSeat(InProcessSeat):
    """It is waited for without limit. Its moves are recorded with a time of 0, which replays leave out."""

    longest_turn_factor = math.inf

    def start_discount(self) -> TimeDiscount:
        return lambda ms: 0

    async def ask(self, turn: Callable[[int], Json], clock: SeatClock) -> tuple[Answer | Violation, float]:
        answer, _ = await super().ask(turn, clock)
        return answer, 0.0
