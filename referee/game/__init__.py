"""What every game has in common: the contract that it implements, and the list of installed games.

A game's author imports the names below. They are provisional: a later release may change them.
docs/game-makers/add-a-game.md explains them.
"""

from referee.game.contract import OMNISCIENT, SPECTATOR, Chance, Observation, Outcome, Rules, State, Title
from referee.game.evaluator import Evaluator
from referee.game.notation import Notation
from referee.game.payoffs import Payoffs
from referee.game.plugin import BuiltInBot, Game
from referee.game.scene import Caption, Scene, SceneArea, ScenePiece, ScenePlayer
from referee.game.simultaneous import SimultaneousState
from referee.game.text import Narrator, ShownMove, TextRenderer

__all__ = [
    "OMNISCIENT",
    "SPECTATOR",
    "BuiltInBot",
    "Caption",
    "Chance",
    "Evaluator",
    "Game",
    "Narrator",
    "Notation",
    "Observation",
    "Outcome",
    "Payoffs",
    "Rules",
    "Scene",
    "SceneArea",
    "ScenePiece",
    "ScenePlayer",
    "ShownMove",
    "SimultaneousState",
    "State",
    "TextRenderer",
    "Title",
]
