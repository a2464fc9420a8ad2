"""What every game has in common: the contract that it implements, and the list of installed games.

A game's author imports the names below. They are provisional: a later release may change them.
docs/game-makers/add-a-game.md explains them.
"""

from referee.game.contract import OMNISCIENT, SPECTATOR, Chance, Observation, Outcome, Rules, State, Title
from referee.game.evaluator import Evaluator
from referee.game.payoffs import Payoffs
from referee.game.plugin import BuiltInBot, Game
from referee.game.scene import Scene, ScenePiece
from referee.game.simultaneous import SimultaneousState
from referee.game.text import Narrator, TextRenderer

__all__ = [
    "OMNISCIENT",
    "SPECTATOR",
    "BuiltInBot",
    "Chance",
    "Evaluator",
    "Game",
    "Narrator",
    "Observation",
    "Outcome",
    "Payoffs",
    "Rules",
    "Scene",
    "ScenePiece",
    "SimultaneousState",
    "State",
    "TextRenderer",
    "Title",
]
