"""Connect Four, as a game for Épervier Arena."""

from pathlib import Path

from connect_four.rules import ConnectFour
from connect_four.scene import scene
from referee.game import BuiltInBot, Game

GAME = Game(
    ConnectFour,
    scene=scene,
    bots={"greedy": BuiltInBot("connect_four.greedy:Greedy")},
    folder=Path(__file__).parent,
)
