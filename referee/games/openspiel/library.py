"""The way to pyspiel, which is an extra. It is imported only when one of its games is named."""

import json
import re
from functools import lru_cache
from typing import Any

from referee.game.contract import Json
from referee.games.openspiel.wrappers import WRAPPERS, inner_game, with_inner_parameters
from referee.inputs.errors import InputError

# pyspiel has no type hints. These names say which of its classes is meant.
SpielGame = Any
SpielGameType = Any
SpielState = Any

_COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*m")


def load_pyspiel() -> Any:
    """The module. Raises `InputError` if it is not installed."""
    try:
        import pyspiel
    except ImportError as error:
        raise InputError(
            f"OpenSpiel's games need an extra ({error}); "
            "in the referee's folder, run: pip install '.[openspiel]'"
        ) from None
    return pyspiel


def engine_name() -> str:
    return f"open_spiel {load_pyspiel().__version__}"


def load_game(name: str, parameters: Json) -> SpielGame:
    """A loaded game never changes, so all its matches share it. Bad parameters can crash the process."""
    return _load_game(name, json.dumps(parameters, sort_keys=True))


@lru_cache(maxsize=32)
def _load_game(name: str, parameters: str) -> SpielGame:
    return load_pyspiel().load_game(name, json.loads(parameters))


def parameters_of(game: SpielGame) -> Json:
    """The values that the game has taken, in a form that loads it again. Some games leave a few out."""
    game.new_initial_state()  # some games read their parameters only now
    name, taken = game.get_type().short_name, game.get_parameters()
    if name in WRAPPERS:
        return with_inner_parameters(name, taken, parameters_of(load_game(*inner_game(name, taken))))
    known = game.get_type().parameter_specification
    return {key: value for key, value in taken.items() if key in known}


def has_secrets(game: SpielGame) -> bool:
    """Asks the loaded game, because a parameter can hide what is otherwise public."""
    return bool(game.get_type().information.name == "IMPERFECT_INFORMATION")


def without_colours(text: str) -> str:
    return _COLOUR_CODE.sub("", text)
