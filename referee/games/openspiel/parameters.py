"""Turns the options that a user gives into the parameters of an OpenSpiel game."""

import math
import re
from collections.abc import Callable, Mapping
from functools import cache

from referee.game.contract import Json
from referee.game.options import check_like, read_options
from referee.games.openspiel.catalogue import game_types, playable_name
from referee.games.openspiel.library import load_game, load_pyspiel, parameters_of
from referee.games.openspiel.trial import try_parameters
from referee.games.openspiel.wrappers import WRAPPERS
from referee.inputs.errors import InputError
from referee.inputs.values import quote, whole_number

_LARGEST_INT = 2**31 - 1  # OpenSpiel keeps a whole number in 32 bits
_MOST_WRAPPERS = 3
_LONGEST_GAME_TEXT = 2000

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
    return parameters_of(load_game(name, _required_parameters(name)))


def read_parameters(name: str, options: Mapping[str, object], wrappers: int = 0) -> Json:
    """The options, each checked for its name and its type. Raises `InputError`.

    `wrappers` is how many games lie around this one.
    """
    examples = game_types()[name].parameter_specification
    checks = {key: _check(key, example) for key, example in examples.items()}
    if name in WRAPPERS:
        if wrappers == _MOST_WRAPPERS:
            raise InputError(f"a game may lie inside {_MOST_WRAPPERS} others at most")
        checks[WRAPPERS[name].inner_key] = lambda value: _read_inner_game(value, wrappers + 1)
    return _required_parameters(name) | read_options(options, checks)


def complete_parameters(name: str, given: Json, seats: int) -> Json:
    """The given parameters, and those that the game works out from them. Raises `InputError`.

    The game fills in the rest itself, because one default may follow from another parameter: the number
    of rows in Hex follows from `board_size`.
    """
    defaults = default_parameters(name)
    if _is_part_of(given, defaults):
        return dict(defaults)
    return try_parameters(name, given, seats)


def _required_parameters(name: str) -> Json:
    return WRAPPERS[name].defaults if name in WRAPPERS else {}


def _is_part_of(given: object, complete: object) -> bool:
    if isinstance(given, dict) and isinstance(complete, dict):
        return all(key in complete and _is_part_of(value, complete[key]) for key, value in given.items())
    return given == complete


def _read_inner_game(value: object, wrappers: int) -> Json:
    """A table with the game's `name` and its parameters, or a text such as `blotto(coins=5)`."""
    written = _as_text(value)
    table = _parse_game(written) if isinstance(written, str) else written
    if not (isinstance(table, dict) and isinstance(table.get("name"), str)):
        raise InputError(f'must be a game, such as "matrix_rps" or "blotto(coins=5)", not {quote(value)}')
    options = dict(table)
    name = playable_name(options.pop("name").strip().removeprefix("openspiel:"))
    return {"name": name} | read_parameters(name, options, wrappers)


def _parse_game(text: str) -> Json | None:
    """None if the text is not in OpenSpiel's notation."""
    pyspiel = load_pyspiel()
    is_closed = text.count("(") == text.count(")") and ("(" not in text or text.rstrip().endswith(")"))
    if len(text) > _LONGEST_GAME_TEXT or not is_closed:
        return None
    try:
        return dict(pyspiel.game_parameters_from_string(re.sub(r" *([(),=]) *", r"\1", text)))
    except pyspiel.SpielError:
        return None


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
