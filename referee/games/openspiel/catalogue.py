"""Which of OpenSpiel's games the referee can play, and why it refuses the others."""

import difflib
from functools import cache

from referee.games.openspiel.library import SpielGameType, load_pyspiel
from referee.games.openspiel.wrappers import WRAPPERS
from referee.inputs.errors import InputError
from referee.inputs.values import fold, quote

_OWN_RANDOM_NUMBERS = "it draws its own random numbers, so its deals could not be shared or replayed"
_ONE_PLAYER = "it has one player, and a match needs two or more"
_REFUSED_WRAPPERS = {
    "add_noise": _OWN_RANDOM_NUMBERS,
    "cached_tree": "it only keeps another game's states in memory; play that game itself",
    "coop_to_1p": _ONE_PLAYER,
    "normal_form_extensive_game": "its moves are whole strategies, which are too many to list",
    "restricted_nash_response": "it is a tool for solvers, in which a fixed policy plays in place of a bot",
    "start_at": "it does not check the moves that it starts from; use --from, which does",
    "turn_based_simultaneous_game": "the referee already asks the seats in turn; play its inner game itself",
}


@cache
def game_types() -> dict[str, SpielGameType]:
    """What OpenSpiel says about each of its games, by name. No game is loaded."""
    types = {game_type.short_name: game_type for game_type in load_pyspiel().registered_games()}
    return dict(sorted(types.items()))


def playable_names() -> list[str]:
    return [name for name, game_type in game_types().items() if not refusal(game_type)]


def playable_name(typed: str) -> str:
    """OpenSpiel's spelling of the name. Raises `InputError` if the game is unknown or refused."""
    name = next((name for name in game_types() if fold(name) == fold(typed)), None)
    if name is None:
        raise InputError(f"OpenSpiel has no game {quote(typed)}; {_advice(typed)}")
    if reason := refusal(game_types()[name]):
        raise InputError(f"openspiel:{name} cannot be played here: {reason}")
    return name


def refusal(game_type: SpielGameType) -> str:
    """Why the game cannot be played, or nothing if it can."""
    parameters = game_type.parameter_specification
    if game_type.short_name in WRAPPERS:
        return ""
    if game_type.short_name in _REFUSED_WRAPPERS:
        return _REFUSED_WRAPPERS[game_type.short_name]
    if game_type.dynamics.name == "MEAN_FIELD":
        return "it is a mean-field game, which has a population in place of players"
    if "filename" in parameters:
        return "it reads its rules from a file, which a match's record would not hold"
    if not game_type.default_loadable:
        return "it needs another game as a parameter"
    if game_type.max_num_players < 2 or parameters.get("players") == 1:
        return _ONE_PLAYER
    if game_type.chance_mode.name == "SAMPLED_STOCHASTIC":
        return _OWN_RANDOM_NUMBERS
    if not (game_type.provides_observation_string or game_type.provides_information_state_string):
        return "it has no text that says what a player sees"
    return ""


def _advice(typed: str) -> str:
    if "(" in typed:
        return "write its name alone, and give its parameters as options"
    close = difflib.get_close_matches(typed.lower()[:80], playable_names(), n=1, cutoff=0.7)
    return f"did you mean openspiel:{close[0]}?" if close else "`referee games openspiel` lists them"
