"""What a game says about its payoffs, and what a forfeit does to them."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Literal

RankBy = Literal["wins", "payoff"]
"""What decides which of two bots is better."""


@dataclass(frozen=True)
class Payoffs:
    """The payoffs that one match can give a seat, such as chips or points."""

    lowest: float
    highest: float
    kind: Literal["general-sum", "constant-sum", "cooperative"] = "general-sum"
    """In a constant-sum game, what one seat loses the others gain. In a cooperative one, all get the same."""

    @property
    def largest_lead(self) -> float:
        """The most that one seat can be paid more than another."""
        return self.highest - self.lowest

    def after_forfeits(self, played_out: Sequence[float], forfeits: Collection[int]) -> tuple[float, ...]:
        """What each seat is paid, given what it had when the match ended.

        A seat that forfeited gets the lowest payoff, and the others keep what they won against the random
        moves that were played for it. So playing on at random always pays at least as well as a forfeit, and
        no seat gets a windfall from another's fault.
        """
        payoffs = [float(own) if math.isfinite(own) else self._nearest_end(own) for own in played_out]
        lowest = min(float(self.lowest), *payoffs)
        return tuple(lowest if seat in forfeits else own for seat, own in enumerate(payoffs, 1))

    def of_ranks(self, ranks: Sequence[int]) -> list[float]:
        """What two seats are paid for a match that was stopped early, with these ranks."""
        if ranks[0] == ranks[1]:
            return [(self.lowest + self.highest) / 2] * 2
        return [float(self.highest if rank == 1 else self.lowest) for rank in ranks]

    def _nearest_end(self, payoff: float) -> float:
        """What an infinity counts as. A NaN counts as the lowest payoff."""
        return float(self.highest if payoff > 0 else self.lowest)
