"""Makes the seat that suits a program."""

import pkgutil
from collections.abc import Callable

from referee.build.player_kinds import PLAYER_KINDS
from referee.match.limits import Limits
from referee.runtime.bot_runtime import BotRuntime
from referee.runtime.program import Program
from referee.runtime.seats.process_seat import ProcessSeat
from referee.runtime.seats.seat import MessageListener, Seat


def new_seat(
    runtime: BotRuntime,
    program: Program,
    limits: Limits,
    echo: Callable[[str], object] | None = None,
    listener: MessageListener | None = None,
) -> Seat:
    """`echo` is shown the player's log as it is written, and `listener` every message."""
    kind = PLAYER_KINDS.get(program.transport)
    seat_class = pkgutil.resolve_name(kind.seat) if kind else ProcessSeat
    seat: Seat = seat_class(runtime, program, limits, echo, listener)
    return seat
