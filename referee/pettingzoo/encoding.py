"""Turns as arrays and moves as numbers. It reads only a seat's messages, so it can leak nothing."""

from abc import ABC, abstractmethod
from typing import TypedDict

import numpy as np
from numpy.typing import NDArray

from referee.sdk import MatchStart, Turn

Planes = NDArray[np.float32]


class Observation(TypedDict):
    observation: Planes
    """Rows × columns × planes, each value from 0 to 1. Index [0, 0] is a1."""
    action_mask: NDArray[np.int8]


class Encoding(ABC):
    """For one seat in one match."""

    shape: tuple[int, int, int]
    actions: int

    def __init__(self, match: MatchStart) -> None:
        self.match = match

    @abstractmethod
    def planes(self, turn: Turn) -> Planes: ...

    @abstractmethod
    def numbered(self, turn: Turn) -> dict[int, str]:
        """The turn's moves by action."""

    def observation(self, turn: Turn) -> Observation:
        mask = np.zeros(self.actions, np.int8)
        mask[list(self.numbered(turn))] = 1
        return {"observation": self.planes(turn), "action_mask": mask}

    def after_own(self, seat: int) -> int:
        """Seats are counted from the observer's, so that one policy can play them all."""
        return (seat - self.match.seat) % self.match.seats


def cell(square: str) -> tuple[int, int]:
    return int(square[1:]) - 1, ord(square[0]) - ord("a")
