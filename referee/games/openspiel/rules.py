"""The rules of an OpenSpiel game. Each game gets a class of its own, made when it is first named."""

import math
from collections.abc import Mapping
from functools import cache, cached_property
from typing import ClassVar, Self

from referee.game.contract import Json, Outcome, Rules, State
from referee.game.payoffs import Payoffs
from referee.games.openspiel.catalogue import game_types
from referee.games.openspiel.corrections import correction_of
from referee.games.openspiel.fen import Fen
from referee.games.openspiel.library import SpielGame, engine_name, has_secrets, load_game
from referee.games.openspiel.parameters import complete_parameters, default_parameters, read_parameters
from referee.games.openspiel.payoffs import payoffs_of, rank_by
from referee.games.openspiel.refused_options import check_inner_games, check_winner_is_paid
from referee.games.openspiel.seats import players_parameter, seat_counts, with_seats, without_seats
from referee.games.openspiel.state import OpenSpielState, most_decisions, outcome_of, random_match
from referee.games.openspiel.wrappers import WRAPPERS, layers
from referee.inputs.errors import InputError, located
from referee.inputs.values import mapping


class OpenSpielRules(Rules):
    """What all of OpenSpiel's games share. The options are the game's parameters, apart from `players`."""

    short_name: ClassVar[str]
    """OpenSpiel's own name for the game."""
    payoffs: Payoffs
    declares_all_secrets = True  # without them, its events tell every step anyway

    def __init__(self, options: Json, seats: int, version: int | None = None) -> None:
        super().__init__(options, seats)
        name, parameters = self.short_name, with_seats(self.short_name, options, seats)
        self._parameters = parameters
        self.game: SpielGame = load_game(name, parameters)
        self.has_secrets = has_secrets(self.game)
        self.payoffs = payoffs_of(name, parameters)
        self.rank_by = rank_by(name, parameters)
        self._correction = correction_of(name, parameters, version)
        self.version = self._correction.version

    @classmethod
    def configure(cls, options: Mapping[str, object], seats: int | None = None) -> Self:
        rules = cls(*cls._read_settings(options, seats))
        check_winner_is_paid(cls.short_name, with_seats(cls.short_name, rules.options, rules.seats))
        return rules

    @classmethod
    def configure_version(cls, version: int, options: Mapping[str, object], seats: int | None) -> Self:
        """A stored match opens even if its options are refused for new ones."""
        return cls(*cls._read_settings(options, seats), version)

    @classmethod
    def restore(cls, version: int, options: Json, seats: int) -> Self:
        """The referee has tried these options already, which takes a second."""
        return cls(options, seats, version)

    @classmethod
    def _read_settings(cls, options: Mapping[str, object], seats: int | None) -> tuple[Json, int]:
        """Every option with its value, and the number of seats."""
        name = cls.short_name
        given = read_parameters(name, options)
        check_inner_games(name, given)
        *_, (innermost, its_parameters) = layers(name, given)
        if (key := players_parameter(innermost)) and key in its_parameters:
            players = its_parameters[key]
            if seats not in (None, players):
                raise InputError(f"options.{key}: it is {players}, and there are {seats} seats; leave it out")
            seats = players
        seats = rules_class(innermost).checked_seats(seats)
        return without_seats(name, complete_parameters(name, with_seats(name, given, seats), seats)), seats

    def start(self) -> OpenSpielState:
        return OpenSpielState(self.short_name, self._parameters, self._correction)

    @classmethod
    def settings_of_position(cls, position: Mapping[str, object]) -> tuple[Json, int | None]:
        if cls.short_name != "chess":
            return super().settings_of_position(position)
        options = mapping(position.get("options", {}), '{"chess960": true}')
        return ({"chess960": True} if _fen_of(position).needs_chess960 else {}) | options, None

    def start_at(self, position: Mapping[str, object]) -> State:
        if self.short_name != "chess":
            return super().start_at(position)
        fen = _fen_of(position)
        if fen.needs_chess960 and not self.options["chess960"]:
            raise InputError("fen: its castling rights are those of Chess960; set the option chess960 = true")
        return OpenSpielState(self.short_name, self._parameters, self._correction, fen.text)

    def outcome_from_details(self, details: Json) -> Outcome | None:
        """A match that was stored without payoffs has the returns as OpenSpiel gave them, uncorrected."""
        stored = details.get("returns")
        if not isinstance(stored, list) or len(stored) != self.seats:
            return None
        returns = [float(value) if isinstance(value, int | float) else math.nan for value in stored]
        others = {key: value for key, value in details.items() if key != "returns"}
        return outcome_of(self._correction.returns(returns), others)

    @cached_property
    def usual_decisions(self) -> int:
        return max(sum(random_match(self.start(), seed=0)), 1)

    @property
    def most_decisions(self) -> int:
        return most_decisions(self.game)


def _fen_of(position: Mapping[str, object]) -> Fen:
    with located("fen: "):
        return Fen(position.get("fen", ""))


@cache
def rules_class(short_name: str) -> type[OpenSpielRules]:
    game_type = game_types()[short_name]
    attributes = {
        "name": f"openspiel:{short_name}",
        "label": WRAPPERS[short_name].label if short_name in WRAPPERS else game_type.long_name,
        "engine": engine_name(),
        "seat_counts": seat_counts(short_name),
        "default_options": without_seats(short_name, default_parameters(short_name)),
        "short_name": short_name,
    }
    return type(f"OpenSpielRules[{short_name}]", (OpenSpielRules,), attributes)
