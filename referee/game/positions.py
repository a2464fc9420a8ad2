"""What a game provides so that authors can test rules of their own against the referee's."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from random import Random
from typing import NamedTuple

from referee.game.contract import Json


class Example(NamedTuple):
    """A position as `Rules.moves_from_json` reads it, and a legal move in it."""

    position: Json
    play: str


class SentView(NamedTuple):
    """A view as a bot receives it, with what `match_start` said, if that is known."""

    view: Mapping[str, object]
    options: Mapping[str, object]
    seats: object = None


class Positions(ABC):
    """A game's part in `referee positions`, and in `referee moves` for the views that bots receive."""

    @property
    @abstractmethod
    def topics(self) -> Sequence[str]:
        """The names of the rules that test cases must cover."""

    @abstractmethod
    def draw_example(self, topic: str, random: Random) -> Example | None:
        """One random attempt at a position that shows the topic. The caller tries again after None."""

    @abstractmethod
    def is_view(self, data: Mapping[str, object]) -> bool:
        """Whether an object that does not name its game has the keys of this game's view."""

    @abstractmethod
    def moves_from_view(self, sent: SentView, play: str | None) -> tuple[Sequence[str], Json | None]:
        """As `Rules.moves_from_json`. Raises `InputError` if the view does not determine the answer."""
