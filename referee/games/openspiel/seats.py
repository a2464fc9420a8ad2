"""The number of seats, which OpenSpiel keeps among the parameters of the innermost game."""

from referee.game.contract import MOST_SEATS, Json
from referee.games.openspiel.catalogue import game_types
from referee.games.openspiel.wrappers import WRAPPERS, inner_game, with_inner_parameters

_PLAYERS_PARAMETERS = ("players", "numPlayers", "num_players")


def players_parameter(name: str) -> str | None:
    """The parameter that sets the number of players, if the game has one."""
    known = game_types()[name].parameter_specification
    return next((key for key in _PLAYERS_PARAMETERS if key in known), None)


def seat_counts(name: str) -> range:
    game_type = game_types()[name]
    return range(max(game_type.min_num_players, 2), min(game_type.max_num_players, MOST_SEATS) + 1)


def with_seats(name: str, parameters: Json, seats: int) -> Json:
    """The parameters with the number of players, if the game takes one."""
    if name in WRAPPERS:
        return with_inner_parameters(name, parameters, with_seats(*inner_game(name, parameters), seats))
    key = players_parameter(name)
    return parameters | {key: seats} if key else parameters


def without_seats(name: str, parameters: Json) -> Json:
    """The parameters in alphabetical order, and without the number of players."""
    left_out = players_parameter(name)
    others = {key: value for key, value in sorted(parameters.items()) if key != left_out}
    if name in WRAPPERS:
        return with_inner_parameters(name, others, without_seats(*inner_game(name, parameters)))
    return others
