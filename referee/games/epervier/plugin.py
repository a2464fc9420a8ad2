"""Épervier's entry point."""

from pathlib import Path

from referee.game.plugin import BuiltInBot, Game
from referee.games.epervier.rules.epervier import Epervier
from referee.games.epervier.text import EpervierText
from referee.games.epervier.wire import EpervierEncoder

_PACKAGE = "referee.games.epervier"

GAME = Game(
    Epervier,
    text=EpervierText(),
    encoder=EpervierEncoder(),
    bots={
        "greedy": BuiltInBot(f"{_PACKAGE}.bots.greedy:EpervierGreedy", version=1),
        "search": BuiltInBot(f"{_PACKAGE}.bots.search:EpervierSearch", version=1),
        "expert": BuiltInBot(f"{_PACKAGE}.expert.bot:EpervierExpert", version=1),
    },
    folder=Path(__file__).parent,
    phase=lambda view: str(view["phase"]),
    is_formality=lambda view, rules: view["phase"] == "colour" and rules.seats == 2,
    evaluator=f"{_PACKAGE}.expert.evaluator:EpervierEvaluator",
    array_encoding=f"{_PACKAGE}.encoding:EpervierEncoding",
    positions=f"{_PACKAGE}.positions:EpervierPositions",
)
