"""The rules of the games: pure, with no I/O, clock or randomness."""

from referee.games.contract import Rules
from referee.games.epervier.rules import Epervier
from referee.games.strategie.rules import Strategie
from referee.inputs.values import one_of

GAMES: dict[str, type[Rules]] = {game.name: game for game in (Epervier, Strategie)}


def find_game(name: object) -> type[Rules]:
    return GAMES[one_of(name, GAMES)]
