"""Turns the options that a user gives into the parameters of an OpenSpiel game."""

import math
from collections.abc import Callable, Mapping
from functools import cache

from referee.game.contract import Json
from referee.game.options import check_like, read_options
from referee.games.openspiel.catalogue import game_types, players_parameter
from referee.games.openspiel.library import load_game, parameters_of
from referee.games.openspiel.trial import try_parameters
from referee.inputs.errors import InputError
from referee.inputs.values import quote, whole_number

_LARGEST_INT = 2**31 - 1  # OpenSpiel keeps a whole number in 32 bits

_READS_A_FILE = "it names a file, which a match's record would not hold"
_DRAWS_AT_RANDOM = "the game would draw its own random numbers, so a match could not be replayed"
FIXED_PARAMETERS = {
    "boards_file": _READS_A_FILE,
    "instances_file": _READS_A_FILE,
    "calcOddsNumSims": _DRAWS_AT_RANDOM,
    "random_start_player": _DRAWS_AT_RANDOM,
}
"""The parameters that must stay empty, zero or false, each with the reason."""


@cache
def default_parameters(name: str) -> Json:
    """The values that the game takes when it is given none."""
    return parameters_of(load_game(name, {}))


def read_parameters(name: str, options: Mapping[str, object]) -> Json:
    """The options, each checked for its name and its type. Raises `InputError`."""
    examples = game_types()[name].parameter_specification
    return read_options(options, {key: _check(key, example) for key, example in examples.items()})


def complete_parameters(name: str, given: Json, seats: int) -> Json:
    """The given parameters, and those that the game works out from them. Raises `InputError`.

    The game fills in the rest itself, because one default may follow from another parameter: the number
    of rows in Hex follows from `board_size`.
    """
    defaults = default_parameters(name)
    if key := players_parameter(game_types()[name]):
        given = given | {key: seats}
    if given.items() <= defaults.items():
        return dict(defaults)
    return try_parameters(name, given, seats)


def _check(key: str, example: object) -> Callable[[object], object]:
    def check(value: object) -> object:
        if isinstance(example, str):
            value = _as_text(value)
        value = check_like(example)(value)
        if type(value) is int:
            whole_number(value, -_LARGEST_INT, _LARGEST_INT)
        if isinstance(value, float) and not math.isfinite(value):
            raise InputError(f"must be a finite number, not {quote(value)}")
        if value and key in FIXED_PARAMETERS:
            raise InputError(f"cannot be set: {FIXED_PARAMETERS[key]}")
        return value

    return check


def _as_text(value: object) -> object:
    """Some texts are one number, or a list with commas. The command line has read those as such."""
    if isinstance(value, list):
        return ",".join(map(str, value))
    return str(value) if type(value) in (int, float) else value
