"""The entry point `openspiel`. Importing it does not import pyspiel."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

from referee.game.plugin import Game, GameFamily
from referee.games.openspiel.boards import scene_of, text_of
from referee.games.openspiel.catalogue import playable_name, playable_names
from referee.games.openspiel.file_formats import FILE_FORMATS
from referee.games.openspiel.notations import NOTATIONS
from referee.games.openspiel.rules import OpenSpielRules, rules_class
from referee.games.openspiel.rules_page import write_rules_page


class OpenSpielGame(Game):
    """One of OpenSpiel's games. Its rules page is generated, in English only."""

    rules: type[OpenSpielRules]

    def rules_page(self, language: str) -> str:
        return write_rules_page(self.rules.configure({}))


class OpenSpielFamily(GameFamily):
    """All of OpenSpiel's games that the referee can play."""

    def members(self) -> Sequence[str]:
        return playable_names()

    def game(self, member: str) -> Game:
        return _game(playable_name(member))


@cache
def _game(short_name: str) -> Game:
    return OpenSpielGame(
        rules_class(short_name),
        scene=scene_of(short_name),
        text=text_of(short_name),
        folder=Path(__file__).parent,
        notation=NOTATIONS.get(short_name),
        file_formats=FILE_FORMATS.get(short_name, ()),
    )


FAMILY = OpenSpielFamily()
