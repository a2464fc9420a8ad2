"""The entry point `openspiel`. Importing it does not import pyspiel."""

from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

from referee.game.contract import Json, Rules
from referee.game.plugin import BuiltInBot, Game, GameFamily
from referee.game.wire import ViewEncoder
from referee.games.openspiel.boards import scene_of, text_of
from referee.games.openspiel.bots.offers import all_bots, usual_bots
from referee.games.openspiel.catalogue import playable_name, playable_names
from referee.games.openspiel.file_formats import FILE_FORMATS
from referee.games.openspiel.notations import NOTATIONS
from referee.games.openspiel.rules import OpenSpielRules, rules_class
from referee.games.openspiel.rules_page import RulesPage

_FOR_PROGRAMS = ("tensor", "shape", "history", "last_action", "game", "seat", "bets", "actions")


class _Encoder(ViewEncoder):
    def for_readers(self, view: Json, rules: Rules, /) -> Json:
        """Without secrets, an information state is mostly just the numbers of the moves."""
        left_out = _FOR_PROGRAMS if rules.has_secrets else (*_FOR_PROGRAMS, "information_state")
        return {key: value for key, value in view.items() if key not in left_out}


class OpenSpielGame(Game):
    """One of OpenSpiel's games. Its rules page is generated."""

    rules: type[OpenSpielRules]

    def rules_page(self, language: str, rules: Rules | None = None) -> str:
        in_force = rules if isinstance(rules, OpenSpielRules) else self.rules.configure({})
        return RulesPage(in_force, language).write()

    def rules_for_models(self, rules: Rules) -> str:
        """The section for bots is left out, since its sample view could be taken for the position."""
        assert isinstance(rules, OpenSpielRules)
        return RulesPage(rules, "en").for_players()


class OpenSpielFamily(GameFamily):
    """All of OpenSpiel's games that the referee can play."""

    def members(self) -> Sequence[str]:
        return playable_names()

    def members_with_notation(self) -> Sequence[str]:
        return list(NOTATIONS)

    def game(self, member: str) -> Game:
        return _game(playable_name(member))

    def bots(self) -> Mapping[str, BuiltInBot]:
        return all_bots()


@cache
def _game(short_name: str) -> Game:
    return OpenSpielGame(
        rules_class(short_name),
        encoder=_Encoder(),
        scene=scene_of(short_name),
        text=text_of(short_name),
        bots=usual_bots(short_name),
        folder=Path(__file__).parent,
        array_encoding="referee.games.openspiel.encoding:OpenSpielEncoding",
        notation=NOTATIONS.get(short_name),
        file_formats=FILE_FORMATS.get(short_name, ()),
    )


FAMILY = OpenSpielFamily()
