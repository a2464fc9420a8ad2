"""The base of the games' encodings, which turn views into arrays and moves into numbers.

An encoding reads only one seat's messages, so it cannot leak anything hidden.
"""

import pkgutil
from abc import ABC, abstractmethod
from typing import TypedDict

import numpy as np
from numpy.typing import NDArray

from referee.game.contract import Rules
from referee.game.registry import find_game
from referee.inputs.errors import InputError
from referee.match.match import Match
from referee.match.record import Result
from referee.protocol.messages import SeatMessages
from referee.sdk import MatchStart, Turn

Planes = NDArray[np.float32]


class Observation(TypedDict):
    """What a policy is given: the view as an array, and a mask with 1 for each legal action."""

    observation: Planes
    """An array of the encoding's `shape`."""
    action_mask: NDArray[np.int8]


class Encoding(ABC):
    """The base class that encodes one seat's turns in one match as observations and action numbers."""

    shape: tuple[int, ...]
    actions: int
    """How many action numbers there are."""
    bounds: tuple[float, float] = (0, 1)
    """The least and the greatest value in an observation."""

    def __init__(self, match: MatchStart) -> None:
        self.match = match

    @abstractmethod
    def planes(self, turn: Turn) -> Planes:
        """The turn's view, as an array of `shape`."""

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


def encoding_of(match: MatchStart) -> Encoding:
    """The encoding for a seat's match. Raises `InputError` if the game has none."""
    game = find_game(match.game)
    if game.array_encoding is None:
        raise InputError(f"{game.label} has no encoding as arrays")
    encoding_class: type[Encoding] = pkgutil.resolve_name(game.array_encoding)
    return encoding_class(match)


def encoding_for_seat(match: Match, seat: int) -> Encoding:
    return encoding_of(MatchStart(**SeatMessages(match, seat).match_start()["match_start"]))


def rewards(result: Result, rules: Rules) -> list[float]:
    """What the game is played for: the payoffs, or else how each seat ranks against its opponents."""
    if rules.rank_by == "payoff" and result.payoffs:
        return list(result.payoffs)
    by_seat = []
    for own, own_side in zip(result.ranks, rules.sides, strict=True):
        opponents = [rank for rank, side in zip(result.ranks, rules.sides, strict=True) if side != own_side]
        by_seat.append(sum((own < rank) - (own > rank) for rank in opponents) / len(opponents))
    return by_seat


def cell(square: str) -> tuple[int, int]:
    """The row and the column of a square such as `c4`, counted from 0."""
    return int(square[1:]) - 1, ord(square[0]) - ord("a")
