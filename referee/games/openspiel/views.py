"""What a viewer is shown of a state: a text and, for a seat, its information state and a tensor."""

import math

from referee.game.contract import Json
from referee.games.openspiel.corrections.correction import Correction
from referee.games.openspiel.library import SpielGame, SpielState, without_colours

_LARGEST_EXACT_INT = 2**53

POKERS = ("kuhn_poker", "leduc_poker", "repeated_leduc_poker", "repeated_poker", "universal_poker")

SEEN_IN_MID_DEAL = ("backgammon", *POKERS)
"""The games that can give a player's view while a chance is due. Some of the others crash."""


def whole_view(state: SpielState, correction: Correction) -> Json:
    """The whole state, with its secrets."""
    return {"text": correction.view_text(without_colours(str(state)))}


def player_view(state: SpielState, player: int, correction: Correction) -> Json:
    """One player's observation. OpenSpiel counts players from 0."""
    game = state.get_game()
    game_type = game.get_type()
    view: Json = {"text": correction.view_text(player_text(state, player))}
    if (information_state := correction.information_state(state, player)) is not None:
        view["information_state"] = information_state
    if game_type.provides_observation_tensor:
        tensor = state.observation_tensor(player)
    elif game_type.provides_information_state_tensor:
        tensor = state.information_state_tensor(player)
    else:
        return view
    numbers = [json_number(value) for value in correction.tensor(tensor)]
    return view | {"tensor": numbers, "shape": tensor_shape(game)}


def player_text(state: SpielState, player: int) -> str:
    """A game with no observation has an information state, which is all that the player has seen so far."""
    if state.get_game().get_type().provides_observation_string:
        return without_colours(state.observation_string(player))
    return without_colours(state.information_state_string(player))


def tensor_shape(game: SpielGame) -> list[int]:
    """Empty for a game that has no tensor."""
    if game.get_type().provides_observation_tensor:
        return list(game.observation_tensor_shape())
    if game.get_type().provides_information_state_tensor:
        return list(game.information_state_tensor_shape())
    return []


def json_number(value: float) -> int | float | None:
    """A whole number is written without its `.0`. JSON has no infinity or NaN, so those become null."""
    if value.is_integer() and abs(value) < _LARGEST_EXACT_INT:
        return int(value)
    return value if math.isfinite(value) else None
