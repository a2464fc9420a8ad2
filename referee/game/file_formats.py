"""The files that other programs keep a game's positions and matches in."""

import pkgutil
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from typing import ClassVar, NamedTuple

from referee.game.contract import Json, Rules
from referee.game.played_match import PlayedMatch
from referee.game.plugin import Game


class Opening(NamedTuple):
    """One entry of a book: some steps from the game's beginning, or from a written position."""

    rules: Rules
    position: Json | None = None
    """As `Rules.start_at` reads it."""
    steps: tuple[str, ...] = ()
    title: str = ""
    """What the book calls it, if anything."""


class FileFormat(ABC):
    """One kind of file, such as a book of openings or a collection of matches."""

    suffixes: ClassVar[tuple[str, ...]]
    """How the names of such files end, in lower case, as in `.pgn`."""

    def __init__(self, game: type[Rules]) -> None:
        self.game = game

    @abstractmethod
    def recognises(self, beginning: str) -> bool:
        """Whether a text that begins like this is in this format, whatever its file is called."""

    @abstractmethod
    def find_entries(self, text: str) -> Iterator[tuple[int, int]]:
        """Where each entry starts and stops. A book may have millions, so this checks none of them."""

    @abstractmethod
    def read_opening(self, entry: str, options: Mapping[str, object], most_plies: int | None) -> Opening:
        """Raises `InputError`. `options` are the user's, and override those that the entry gives.

        Any moves after the first `most_plies` are left out.
        """


class MatchFormat(FileFormat):
    """A format that `referee export` can also write."""

    @abstractmethod
    def write_match(self, match: PlayedMatch) -> str:
        """The match as one entry, with its last line end. A file is its entries, one after another."""


def formats_of(game: Game) -> list[FileFormat]:
    return [pkgutil.resolve_name(target)(game.rules) for target in game.file_formats]
