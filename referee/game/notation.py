"""How a game is written for the engines that already play it."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import ClassVar

from referee.game.contract import Rules, State


class Notation(ABC):
    """One match's positions and moves, as the engines of one protocol read and write them.

    Only a game without secrets can have one, since an engine is told every move. Chance may only set up the
    board, as in Chess960.
    """

    protocol: ClassVar[str]
    """The protocol: "uci", "usi" or "gtp"."""
    colours: ClassVar[str]
    """The protocol's letter for each seat, "b" or "w"."""

    def __init__(self, rules: Rules, first: State) -> None:
        """`first` is the match just before its first move, and must not be kept or changed."""
        self.settings: Mapping[str, str] = {}
        """What an engine is told of the rules: options in UCI and USI, `boardsize` and `komi` in GTP."""
        self.start = ""
        """The position before the first move: the words after `position`, or in GTP the handicap stones."""

    @abstractmethod
    def read(self, state: State, move: str) -> str:
        """The game's text for an engine's move in that state. The caller checks that it is legal.

        If it is no move at all, any text that is not legal will do.
        """

    @abstractmethod
    def write(self, state: State, move: str) -> str:
        """One of that state's legal moves, as an engine writes it."""
