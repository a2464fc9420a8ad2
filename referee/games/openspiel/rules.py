"""The rules of an OpenSpiel game. Each game gets a class of its own, made when it is first named."""

import math
from collections.abc import Mapping
from functools import cached_property
from typing import ClassVar, Literal, Self

from referee.game.contract import Json, Outcome, Rules
from referee.game.payoffs import Payoffs
from referee.games.openspiel.catalogue import game_types, players_parameter, seat_counts
from referee.games.openspiel.library import SpielGame, engine_name, has_secrets, load_game
from referee.games.openspiel.parameters import complete_parameters, default_parameters, read_parameters
from referee.games.openspiel.state import OpenSpielState, most_decisions, random_match
from referee.inputs.errors import InputError

_KINDS: dict[str, Literal["general-sum", "constant-sum", "cooperative"]] = {
    "ZERO_SUM": "constant-sum",
    "CONSTANT_SUM": "constant-sum",
    "GENERAL_SUM": "general-sum",
    "IDENTICAL": "cooperative",
}


class OpenSpielRules(Rules):
    """What all of OpenSpiel's games share. The options are the game's parameters, apart from `players`."""

    short_name: ClassVar[str]
    """OpenSpiel's own name for the game."""
    players_key: ClassVar[str | None]
    """The parameter that `seats` sets, if the game has one."""

    def __init__(self, options: Json, seats: int) -> None:
        super().__init__(options, seats)
        players = {self.players_key: seats} if self.players_key else {}
        self.game: SpielGame = load_game(self.short_name, options | players)
        self.has_secrets = has_secrets(self.game)
        lowest, highest = self.game.min_utility(), self.game.max_utility()
        self.payoffs = Payoffs(lowest, highest, _KINDS[self.game.get_type().utility.name])
        self.rank_by = "wins" if (lowest, highest) == (-1, 1) else "payoff"

    @classmethod
    def configure(cls, options: Mapping[str, object], seats: int | None = None) -> Self:
        given = read_parameters(cls.short_name, options)
        if cls.players_key in given:
            players = given.pop(cls.players_key)
            if seats not in (None, players):
                raise InputError(
                    f"options.{cls.players_key}: it is {players}, and there are {seats} seats; leave it out"
                )
            seats = players
        seats = cls.checked_seats(seats)
        return cls(_without(cls.players_key, complete_parameters(cls.short_name, given, seats)), seats)

    def start(self) -> OpenSpielState:
        return OpenSpielState(self.game)

    def outcome_from_details(self, details: Json) -> Outcome:
        returns = [-math.inf if value is None else value for value in details["returns"]]
        return Outcome.from_scores(returns, details)

    @cached_property
    def usual_decisions(self) -> int:
        return max(sum(random_match(self.start(), seed=0)), 1)

    @property
    def most_decisions(self) -> int:
        return most_decisions(self.game)


def rules_class(short_name: str) -> type[OpenSpielRules]:
    game_type = game_types()[short_name]
    players_key = players_parameter(game_type)
    attributes = {
        "name": f"openspiel:{short_name}",
        "label": game_type.long_name,
        "engine": engine_name(),
        "seat_counts": seat_counts(game_type),
        "default_options": _without(players_key, default_parameters(short_name)),
        "short_name": short_name,
        "players_key": players_key,
    }
    return type(f"OpenSpielRules[{short_name}]", (OpenSpielRules,), attributes)


def _without(left_out: str | None, parameters: Json) -> Json:
    return {key: value for key, value in sorted(parameters.items()) if key != left_out}
