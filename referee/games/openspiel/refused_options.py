"""The options that have the right type, and still do not make a game that can be refereed."""

from referee.game.contract import Json
from referee.games.openspiel.catalogue import game_types
from referee.games.openspiel.payoffs import payoffs_of
from referee.games.openspiel.wrappers import inner_game, layers
from referee.inputs.errors import InputError, located
from referee.inputs.values import quote


def check_inner_games(name: str, given: Json) -> None:
    """Raises `InputError` if a wrapper cannot hold the game that it is given."""
    for layer, own in layers(name, given):
        if layer == "repeated_game":
            _check_repeated_game(own)
        if layer == "repeated_poker":
            with located("options.universal_poker_game_string: "):
                _check_poker(*inner_game(layer, own))


def check_winner_is_paid(name: str, parameters: Json) -> None:
    """Raises `InputError` if every match would be a draw, whatever the bots did."""
    for layer, own in layers(name, parameters):
        if layer == "backgammon" and own["hyper_backgammon"]:
            raise InputError(
                "options.hyper_backgammon: cannot be set: OpenSpiel scores every such match as a draw"
            )
        if layer == "zerosum" and payoffs_of(*inner_game(layer, own)).kind == "cooperative":
            raise InputError("options.game: it pays all seats the same, so zerosum would always pay them 0")


def _check_repeated_game(given: Json) -> None:
    for key in "num_repetitions", "recall":
        if given.get(key, 1) < 1:
            raise InputError(f"options.{key}: must be 1 or more, not {given[key]}")
    *_, (stage, _) = layers("repeated_game", given)
    stage_type = game_types()[stage]
    if (stage_type.dynamics.name, stage_type.chance_mode.name) != ("SIMULTANEOUS", "DETERMINISTIC"):
        raise InputError(
            f"options.stage_game: {stage} cannot be repeated; it must be one simultaneous move "
            "with no chance, as in matrix_rps, matrix_pd or blotto"
        )


def _check_poker(name: str, given: Json) -> None:
    if name != "universal_poker":
        raise InputError(f"must be universal_poker, not {name}")
    for key, value in given.items():
        # OpenSpiel writes these parameters as one text and reads that again, so a value could add others.
        if isinstance(value, str) and set(value) & set("(),"):
            raise InputError(f"{key} cannot hold a comma or a bracket, as {quote(value)} does")
