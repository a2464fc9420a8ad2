"""A base class for games in which several seats choose at the same time."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence

from referee.game.contract import State


class SimultaneousState(State):
    """A match whose moves come in steps, in each of which one or more seats choose.

    The referee asks those seats one after another. Their choices are held here, out of the game's sight,
    until all have chosen. So no seat can learn another's choice early.
    """

    def __init__(self, sides: Sequence[int]) -> None:
        super().__init__(sides)
        self.__choices: dict[int, str] = {}

    @abstractmethod
    def seats_to_move(self) -> Sequence[int]:
        """The seats that choose in this step. None, once the match is over."""

    @abstractmethod
    def moves_of(self, seat: int) -> Sequence[str]:
        """That seat's legal moves: at least one, all different, and always in the same order."""

    @abstractmethod
    def play_together(self, choices: Mapping[int, str]) -> None:
        """Play the move that each of the seats has chosen."""

    @property
    def seat(self) -> int:  # type: ignore[override]
        """The next seat to ask. A subclass does not set it."""
        for seat in self.seats_to_move():
            if seat not in self.__choices:
                return seat
        return 0

    @property
    def is_between_choices(self) -> bool:
        """Whether some seats of this step have chosen, and others have not."""
        return bool(self.__choices)

    @property
    def choices_held(self) -> int:
        """How many seats of this step have chosen."""
        return len(self.__choices)

    def moves(self) -> Sequence[str]:
        return self.moves_of(self.seat)

    def play(self, move: str) -> None:
        self.__choices[self.seat] = move
        if not self.seat:
            choices, self.__choices = self.__choices, {}
            self.play_together(choices)
