"""A pool that gives the bots other parameters in each match."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from referee.match.scheduled import ScheduledMatch
from referee.workers.pool import Block, Deliver, Pool


class ParameterPool(Pool):
    """Adds each match's parameters to a block, and has another pool play it."""

    def __init__(
        self, pool: Pool, by_seat: Callable[[ScheduledMatch], Sequence[Mapping[str, float]]]
    ) -> None:
        self._pool = pool
        self._by_seat = by_seat
        self.block_deals = pool.block_deals

    @property
    def capacity(self) -> int:
        return self._pool.capacity

    async def play(self, block: Block, deliver: Deliver) -> None:
        parameters = {scheduled.key: self._by_seat(scheduled) for scheduled in block.matches}
        await self._pool.play(replace(block, parameters=parameters), deliver)

    async def close(self) -> None:
        """The other pool is closed by whoever opened it."""
