"""What a game's author imports. docs/game-makers/add-a-game.md explains these names.

They are stable. A later release may add names, optional methods and fields with defaults, and a game that is
written against these goes on working. The modules below this package are private.
"""

from referee.game.contract import (
    OMNISCIENT,
    SPECTATOR,
    Chance,
    Json,
    Observation,
    Outcome,
    Rules,
    State,
    Title,
    UnplayablePositionError,
)
from referee.game.evaluator import Evaluator
from referee.game.file_formats import FileFormat, MatchFormat, Opening
from referee.game.notation import Notation
from referee.game.payoffs import Payoffs
from referee.game.played_match import PlayedMatch, PlayedStep, SeatedBot, Termination
from referee.game.plugin import BuiltInBot, Game, GameFamily
from referee.game.positions import Example, Positions, SentView
from referee.game.scene import Caption, Scene, SceneArea, ScenePiece, ScenePlayer
from referee.game.simultaneous import SimultaneousState
from referee.game.text import FinishedMatch, Narrator, ScoreSheet, ShownMove, TextRenderer
from referee.inputs.errors import InputError

__all__ = [
    "OMNISCIENT",
    "SPECTATOR",
    "BuiltInBot",
    "Caption",
    "Chance",
    "Evaluator",
    "Example",
    "FileFormat",
    "FinishedMatch",
    "Game",
    "GameFamily",
    "InputError",
    "Json",
    "MatchFormat",
    "Narrator",
    "Notation",
    "Observation",
    "Opening",
    "Outcome",
    "Payoffs",
    "PlayedMatch",
    "PlayedStep",
    "Positions",
    "Rules",
    "Scene",
    "SceneArea",
    "ScenePiece",
    "ScenePlayer",
    "ScoreSheet",
    "SeatedBot",
    "SentView",
    "ShownMove",
    "SimultaneousState",
    "State",
    "Termination",
    "TextRenderer",
    "Title",
    "UnplayablePositionError",
]
