"""Finds a game's rules by name, and by version for a stored match."""

from referee.game.contract import Json, Rules
from referee.games import GAMES
from referee.inputs.errors import InputError
from referee.inputs.values import one_of


def find_game(name: object) -> type[Rules]:
    return GAMES[one_of(name, GAMES)]


def stored_rules(name: str, version: int, options: Json, seats: int) -> Rules:
    """The rules that a stored match was played under. Raises `InputError` if this referee lacks them."""
    game = find_game(name)
    try:
        rules = game.configure_version(version, {**game.added_options, **options}, seats)
    except InputError as error:
        raise InputError(
            f"it was played with settings of {game.label} that this referee does not accept "
            f"({'; '.join(error.problems)}); if a newer release wrote it, upgrade the referee"
        ) from None
    if rules.version != version:
        raise InputError(
            f"it was played under version {version} of the {game.label} rules, "
            f"and this referee has version {rules.version}; upgrade it"
        )
    return rules
