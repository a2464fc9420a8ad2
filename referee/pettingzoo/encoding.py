"""The base of the games' encodings, which turn views into arrays and moves into numbers.

An encoding reads only one seat's messages, so it cannot leak anything hidden.
"""

from abc import ABC, abstractmethod
from typing import TypedDict

import numpy as np
from numpy.typing import NDArray

from referee.sdk import MatchStart, Turn

Planes = NDArray[np.float32]


class Observation(TypedDict):
    """What a policy is given: the view as an array, and a mask with 1 for each legal action."""

    observation: Planes
    """Rows × columns × planes, each value from 0 to 1. Index [0, 0] is a1."""
    action_mask: NDArray[np.int8]


class Encoding(ABC):
    """The base class that encodes one seat's turns in one match as observations and action numbers."""

    shape: tuple[int, int, int]
    actions: int

    def __init__(self, match: MatchStart) -> None:
        self.match = match

    @abstractmethod
    def planes(self, turn: Turn) -> Planes: ...

    @abstractmethod
    def numbered(self, turn: Turn) -> dict[int, str]:
        """The turn's legal moves, by action number."""

    def observation(self, turn: Turn) -> Observation:
        mask = np.zeros(self.actions, np.int8)
        mask[list(self.numbered(turn))] = 1
        return {"observation": self.planes(turn), "action_mask": mask}

    def after_own(self, seat: int) -> int:
        """How many places after the observer that seat sits. Counting so lets one policy play every seat."""
        return (seat - self.match.seat) % self.match.seats


def cell(square: str) -> tuple[int, int]:
    """The row and the column of a square such as `c4`, counted from 0."""
    return int(square[1:]) - 1, ord(square[0]) - ord("a")
