"""Stratégie's entry point."""

from pathlib import Path

from referee.game.plugin import BuiltInBot, Game
from referee.games.strategie.rules.options import MODES
from referee.games.strategie.rules.strategie import Strategie
from referee.games.strategie.text import StrategieText
from referee.games.strategie.wire import StrategieEncoder

_PACKAGE = "referee.games.strategie"

GAME = Game(
    Strategie,
    text=StrategieText(),
    encoder=StrategieEncoder(),
    bots={
        "greedy": BuiltInBot(f"{_PACKAGE}.bots.opponents:StrategieGreedy", version=2),
        "search": BuiltInBot(f"{_PACKAGE}.bots.opponents:StrategieSearch", version=2),
        "expert": BuiltInBot(f"{_PACKAGE}.bots.opponents:StrategieExpert", version=1),
    },
    folder=Path(__file__).parent,
    phase=lambda view: str(view["phase"]),
    draft_phase="deploy",
    modes=tuple(MODES),
    evaluator=f"{_PACKAGE}.bots.evaluator:StrategieEvaluator",
    array_encoding=f"{_PACKAGE}.encoding:StrategieEncoding",
    positions=f"{_PACKAGE}.positions:StrategiePositions",
)
