"""What the referee changes in some of OpenSpiel's games. A game keeps its correction inside a wrapper."""

from referee.game.contract import Json
from referee.games.openspiel.corrections.correction import Correction
from referee.games.openspiel.corrections.hidden_chess import DarkChess, ReconnaissanceChess
from referee.games.openspiel.corrections.quoridor import Quoridor, QuoridorWithPasses
from referee.games.openspiel.corrections.repeated_game import RepeatedGame
from referee.games.openspiel.wrappers import layers


def correction_of(name: str, parameters: Json, version: int | None = None) -> Correction:
    """The game's correction under that version of its rules, by default the newest."""
    for layer, own in layers(name, parameters):
        if layer == "dark_chess":
            return DarkChess()
        if layer == "rbc":
            return ReconnaissanceChess(own["board_size"])
        if layer == "repeated_game":
            return RepeatedGame()
        if layer == "quoridor" and own["players"] > 2:
            return Quoridor() if version == 1 else QuoridorWithPasses()
    return Correction()
