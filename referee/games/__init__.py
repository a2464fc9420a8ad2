"""The rules of the games: pure, with no I/O, clock or randomness."""

from referee.game.contract import Rules
from referee.games.epervier.rules import Epervier
from referee.games.strategie.rules import Strategie

GAMES: dict[str, type[Rules]] = {game.name: game for game in (Epervier, Strategie)}
