"""The limit on a search's thinking: either time, or an amount of work that is the same on every machine."""

from referee.sdk import Deadline

WORK_PER_EFFORT = 10
"""A unit of work is about one evaluation of an Épervier position. Other tasks count in proportion."""


class Budget:
    """The time or the work that a search may spend on one decision."""

    def __init__(self, limit: Deadline | int) -> None:
        """`limit` is a deadline, or the number that was given as `--effort`."""
        self._limit = limit
        self._work = 0
        self._whole_ms = limit.left_ms if isinstance(limit, Deadline) else 0.0

    def spend(self, work: int) -> None:
        self._work += work

    def used(self, share: float = 1.0) -> bool:
        """Whether that share of the budget has been spent."""
        if isinstance(self._limit, Deadline):
            return self._limit.left_ms <= self._whole_ms * (1 - share)
        return self._work >= self._limit * WORK_PER_EFFORT * share

    def allows(self, ms: float) -> bool:
        """Whether there is time for a step that cannot be cut short."""
        return not isinstance(self._limit, Deadline) or self._limit.left_ms >= ms

    @property
    def late(self) -> bool:
        """Whether the deadline has passed, so that even the first quick estimate of each move must stop.

        It is never true with a fixed effort.
        """
        return isinstance(self._limit, Deadline) and self._limit.passed
