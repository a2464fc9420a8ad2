"""Decides when the seats of a table are paused, so that the one that thinks has the table's cores."""

from collections.abc import Sequence

from referee.runtime.seats.seat import Seat

# A bot that a spinning opponent holds up loses a whole time slice, which is longer than this.
SHORT_TURN_MS = 3


class Pauses:
    """Pauses the seats that wait.

    A pause takes longer than a quick bot's whole move. So for a bot whose recent answers were all quick, the
    others are paused only if its turn goes on.
    """

    def __init__(self, seats: Sequence[Seat]) -> None:
        self._seats = seats
        for seat in seats:
            seat.on_long_turn = self.pause_all_but

    def before_turn(self, mover: Seat) -> None:
        if mover.recent_ms > SHORT_TURN_MS:
            self.pause_all_but(mover)
        mover.resume()

    def pause_all_but(self, mover: Seat) -> None:
        for seat in self._seats:
            if seat is not mover:
                seat.pause()


def share_cores(seats: Sequence[Seat]) -> None:
    """Put the seats on the same cores, which is fair if they take turns."""
    core_limit = next((seat.core_limit for seat in seats if seat.core_limit), None)
    for seat in seats:
        if core_limit and seat.core_limit:
            seat.move_to(core_limit)
