"""What the referee changes in some of OpenSpiel's games. A game keeps its correction inside a wrapper."""

from referee.game.contract import Json
from referee.games.openspiel.corrections.correction import Correction
from referee.games.openspiel.corrections.dark_hex import DarkHex
from referee.games.openspiel.corrections.hidden_chess import DarkChess, ReconnaissanceChess
from referee.games.openspiel.corrections.quoridor import Quoridor, QuoridorWithPasses
from referee.games.openspiel.corrections.repeated_game import RepeatedGame
from referee.games.openspiel.corrections.repeated_poker import RepeatedPoker
from referee.games.openspiel.wrappers import layers


def correction_of(name: str, parameters: Json, version: int | None = None) -> Correction:
    """The game's correction under that version of its rules, by default the newest."""
    for layer, own in layers(name, parameters):
        if layer == "dark_chess":
            return DarkChess()
        if layer == "dark_hex" and own["obstype"] == "reveal-nothing":
            return DarkHex()
        if layer == "rbc":
            return ReconnaissanceChess(own["board_size"])
        if layer == "repeated_game":
            return RepeatedGame(own["num_repetitions"])
        if layer == "repeated_poker":
            return RepeatedPoker()
        if layer == "quoridor" and own["players"] > 2:
            return Quoridor() if version == 1 else QuoridorWithPasses()
    return Correction()
