"""A game as it is installed: its rules, and the optional parts that go with them."""

import inspect
import pkgutil
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import NamedTuple

from referee.game.contract import Json, Rules
from referee.game.evaluator import Evaluator
from referee.game.notation import Notation
from referee.game.positions import Positions
from referee.game.scene import Scene
from referee.game.text import TextRenderer
from referee.game.wire import ViewEncoder
from referee.inputs.errors import InputError
from referee.translations.catalogue import read_catalogue
from referee.translations.message import Message


class BuiltInBot(NamedTuple):
    """An opponent that comes with a game."""

    target: str
    """Its `referee.sdk.Bot` class, as `module:Class`. It is imported only in the bot's own process."""
    version: int = 1
    """It stands for the bot's files in a match's id, so it must rise whenever the bot plays differently."""
    arguments: tuple[str, ...] = ()
    """What its class is given, before any arguments from the user."""
    refusal: Callable[[Rules], Message | None] | None = None
    """A function that says why it cannot play under some rules, or else returns None."""


@dataclass(frozen=True, eq=False)
class Game:
    """What an entry point of the group `referee.games` names. A bare `Rules` class will do as well."""

    rules: type[Rules]
    scene: Callable[[Json], Scene] | None = None
    """A function that describes a view as a board to draw."""
    text: TextRenderer = field(default_factory=TextRenderer)
    encoder: ViewEncoder = field(default_factory=ViewEncoder)
    bots: Mapping[str, BuiltInBot] = field(default_factory=dict)
    """Its opponents, by name. `random` plays every game without being listed."""
    folder: Path | None = None
    """The folder of its files, all optional: `pages/rules.LANGUAGE.md`, `translations/LANGUAGE.toml`,
    `web/game.js` and `web/game.css`."""
    phase: Callable[[Json], str] = lambda view: ""
    """A function that names a view's phase."""
    draft_phase: str | None = None
    """A phase in which a seat makes many moves that nobody else sees, such as a deployment.

    A person may undo any of those moves until they confirm them all, and may have a bot make the rest.
    """
    is_formality: Callable[[Json, Rules], bool] = lambda view, rules: False
    """A function that says whether all of a view's moves come to the same, so that nobody is asked."""
    modes: Sequence[str] = ()
    """The values of its option `mode`, if it has one, for a person to choose from."""
    evaluator: str | None = None
    """Its `Evaluator` class, as `module:Class`."""
    array_encoding: str | None = None
    """Its `Encoding` class for PettingZoo, as `module:Class`."""
    positions: str | None = None
    """Its `Positions` class, as `module:Class`."""
    notation: str | None = None
    """Its `Notation` class for existing engines, as `module:Class`."""
    file_formats: Sequence[str] = ()
    """Its `FileFormat` classes for openings and exports, each as `module:Class`."""

    @property
    def name(self) -> str:
        return self.rules.name

    @property
    def label(self) -> str:
        return self.rules.label

    def load_evaluator(self) -> Evaluator:
        """Raises `InputError` if the game has none."""
        if self.evaluator is None:
            raise InputError(f"{self.label} has no evaluator, so its moves and its luck cannot be judged")
        return _evaluator_named(self.evaluator)

    def load_positions(self) -> Positions:
        """Raises `InputError` if the game has none."""
        if self.positions is None:
            raise InputError(f"{self.label} has no written positions to make test cases from")
        positions: Positions = pkgutil.resolve_name(self.positions)()
        return positions

    def load_notation(self) -> type[Notation] | None:
        return pkgutil.resolve_name(self.notation) if self.notation else None

    @property
    def protocol(self) -> str | None:
        """The protocol of its engines, if it has any."""
        notation = self.load_notation()
        return notation.protocol if notation else None

    def board_text(self, view: Json) -> str:
        """The view for a terminal. A game with a scene and no text of its own is shown as that scene."""
        if self.scene and type(self.text).board is TextRenderer.board:
            return self.scene(view).to_text()
        return self.text.board(view)

    def read_file(self, name: str) -> str | None:
        if self.folder is None or not (self.folder / name).is_file():
            return None
        return (self.folder / name).read_text(encoding="utf-8")

    def rules_page(self, language: str, rules: Rules | None = None) -> str:
        """In that language or else in English. A game with no page is described by its rules' docstring.

        `rules` are those in force, for a game whose page depends on its options.
        """
        page = self.read_file(f"pages/rules.{language}.md") or self.read_file("pages/rules.en.md")
        return (
            page or f"# {self.label}\n\n{inspect.cleandoc(self.rules.__doc__ or 'It has no rules page.')}\n"
        )

    def rules_for_models(self, rules: Rules) -> str:
        """The rules page as a language model's prompt has it."""
        return self.rules_page("en", rules)

    def translations(self, language: str) -> Json:
        """Its own words, each in that language or else in English."""
        return read_catalogue(self.folder / "translations", language) if self.folder else {}


@cache
def _evaluator_named(target: str) -> Evaluator:
    evaluator: Evaluator = pkgutil.resolve_name(target)()
    return evaluator


class GameFamily(ABC):
    """Many games behind one entry point. Users name one as `FAMILY:MEMBER`."""

    @abstractmethod
    def members(self) -> Sequence[str]:
        """The names of the games that can be played. Raises `InputError` if the family is not available."""

    @abstractmethod
    def game(self, member: str) -> Game:
        """Raises `InputError`, with the reason, for a game that is unknown or cannot be played."""

    def members_with_notation(self) -> Sequence[str]:
        """The members that engines can play."""
        return [member for member in self.members() if self.game(member).notation]

    def bots(self) -> Mapping[str, BuiltInBot]:
        """The family's own bots, each named `FAMILY:BOT`. Raises `InputError` if it is not available."""
        return {}
