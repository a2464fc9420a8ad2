"""What all the drawn games share: a view as they read it, and the way in which each is shown."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from referee.game.contract import Json
from referee.game.scene import Scene
from referee.game.text import ShownMove
from referee.games.openspiel.catalogue import game_types
from referee.games.openspiel.library import load_pyspiel
from referee.games.openspiel.wrappers import layers, played_game

Square = tuple[int, int]
"""A column and a row, as a scene counts them."""
NameOf = Callable[[int], str]
"""A function that says what to call a seat."""


class View(NamedTuple):
    """One viewer's view of an OpenSpiel game. Nothing else is known to whatever draws it."""

    game: str
    """The short name of the game that is played, inside any wrapper that only changes its returns."""
    options: Json
    """The parameters of the innermost game."""
    text: str
    information_state: str
    seat: int
    """The viewer's seat, or 0 for one who has none."""
    history: Sequence[str]
    last_action: int | None
    bets: Sequence[Json]
    """In poker, the events of the moves of the hand."""
    is_over: bool

    @classmethod
    def read(cls, view: Json) -> "View":
        game, options = game_and_options(view["game"])
        return cls(
            game,
            options,
            view["text"],
            view.get("information_state", ""),
            view.get("seat", 0),
            view.get("history", ()),
            view.get("last_action"),
            view.get("bets", ()),
            view.get("over", False),
        )

    @property
    def last_step(self) -> str:
        return self.history[-1] if self.history else ""


@lru_cache(maxsize=32)
def game_and_options(game_string: str) -> tuple[str, Json]:
    """The string leaves out some defaults, and does not tell the text `1` from the number."""
    parameters = load_pyspiel().game_parameters_from_string(game_string)
    name = parameters.pop("name")
    *_, (innermost, given) = layers(name, parameters)
    defaults = game_types()[innermost].parameter_specification
    texts = {key: str(value) for key, value in given.items() if isinstance(defaults.get(key), str)}
    return played_game(name, parameters), defaults | given | texts


class Board(ABC):
    """How one game is drawn and put into words. `words` is always its own table of the translations."""

    table: str
    """The name of that table."""

    @abstractmethod
    def scene(self, view: View) -> Scene: ...

    def text(self, view: View) -> str:
        """The whole view, for a terminal or a language model."""
        return view.text.strip("\n")

    @abstractmethod
    def show_move(self, move: str, before: View, words: Json) -> ShownMove: ...

    @abstractmethod
    def tell_move(self, move: str, seat: int, after: View, words: Json) -> str:
        """What the seat does. It follows the seat's name."""

    def tell_chance(self, outcome: str, after: View, words: Json, name_of: NameOf) -> str:
        """What a chance did. Only the board of a game that has chance needs this."""
        raise TypeError(f"{after.game} has chance, so its board must implement `tell_chance`")

    def tell_change(self, before: View, after: View, words: Json, name_of: NameOf) -> Iterable[str]:
        """Sentences for what the viewer learns from a step with no event to tell it."""
        return ()

    def explain_turn(self, view: View, words: Json) -> str:
        return str(words["turn"])


def marks(rows: Sequence[str]) -> Iterator[tuple[Square, str]]:
    """Each character of a board with its square. The rows are given from the top down."""
    for row, line in enumerate(reversed(rows), 1):
        for column, mark in enumerate(line, 1):
            yield (column, row), mark


def letters(count: int) -> list[str]:
    return [chr(ord("a") + index) for index in range(count)]


def numbers(count: int, first: int = 1) -> list[str]:
    return [str(first + index) for index in range(count)]


def lettered_squares(text: str) -> list[Square]:
    """The squares that a text names as chess does."""
    return [(ord(letter) - ord("a") + 1, int(row)) for letter, row in re.findall(r"([a-z])(\d+)", text)]


def square_name(square: Square) -> str:
    return f"{chr(ord('a') + square[0] - 1)}{square[1]}"
