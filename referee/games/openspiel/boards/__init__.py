"""How OpenSpiel's games are shown to people: the usual ones as drawn boards, and the others as text."""

import re
from collections.abc import Callable
from functools import lru_cache

from referee.game.contract import Json
from referee.game.scene import Scene
from referee.game.text import Narrator, ShownMove, TextRenderer
from referee.games.openspiel.boards import poker_hands
from referee.games.openspiel.boards.backgammon import Backgammon
from referee.games.openspiel.boards.board import Board, View, game_and_options
from referee.games.openspiel.boards.checkers import Checkers
from referee.games.openspiel.boards.chess import Chess
from referee.games.openspiel.boards.go import Go
from referee.games.openspiel.boards.hex import Hex
from referee.games.openspiel.boards.in_a_row import ConnectFour, TicTacToe
from referee.games.openspiel.boards.othello import Othello
from referee.games.openspiel.boards.poker import Poker
from referee.games.openspiel.wrappers import WRAPPERS

BOARDS: dict[str, Board] = {
    "backgammon": Backgammon(),
    "checkers": Checkers(),
    "chess": Chess(),
    "connect_four": ConnectFour(),
    "go": Go(),
    "hex": Hex(),
    "kuhn_poker": Poker(poker_hands.kuhn_hand, poker_hands.kuhn_card),
    "leduc_poker": Poker(poker_hands.leduc_hand, poker_hands.leduc_card),
    "othello": Othello(),
    "repeated_poker": Poker(poker_hands.repeated_hand),
    "tic_tac_toe": TicTacToe(),
    "universal_poker": Poker(poker_hands.universal_hand),
}
_MAY_BE_DRAWN = {*BOARDS, *WRAPPERS}
"""Whether a wrapper is drawn depends on the game that it holds, which each view names."""


class OpenSpielText(TextRenderer):
    """Words a game through its board. A game that has none keeps OpenSpiel's texts, and never the tensor."""

    def board(self, view: Json) -> str:
        board = _board_of(view)
        return board.text(View.read(view)) if board else str(view["text"]).strip("\n")

    def narrate(self, event: Json, narrator: Narrator) -> str:
        after, words = narrator.view or {}, narrator.words
        step = event.get("move") or event["chance"]
        # A board reads a step in the view just after it.
        is_latest = after.get("history", [step])[-1:] == [step]
        board = _board_of(after) if is_latest else None
        if "chance" in event:
            if not board:
                return narrator.sentence(words["any_game"]["chance"], _translated(step, words))
            told = board.tell_chance(step, View.read(after), words[board.table], narrator.name)
            return narrator.sentence("{0}", told)
        seat = event["seat"]
        if not board:
            return narrator.sentence(words["any_game"]["move"], narrator.name(seat), _translated(step, words))
        told = board.tell_move(step, seat, View.read(after), words[board.table])
        return narrator.sentence("{0} {1}.", narrator.name(seat), told)

    def narrate_change(self, before: Json, narrator: Narrator) -> list[str]:
        after = narrator.view
        if not (after and (board := _board_of(after))) or type(board).tell_change is Board.tell_change:
            return []
        words = narrator.words[board.table]
        return list(board.tell_change(View.read(before), View.read(after), words, narrator.name))

    def show_move(self, move: str, view: Json, narrator: Narrator) -> ShownMove:
        if board := _board_of(view):
            return board.show_move(move, View.read(view), narrator.words[board.table])
        return ShownMove(_translated(move, narrator.words))

    def explain_turn(self, view: Json, narrator: Narrator) -> str:
        board = _board_of(view)
        return board.explain_turn(View.read(view), narrator.words[board.table]) if board else ""


def text_of(short_name: str) -> TextRenderer:
    return OpenSpielText()


def scene_of(short_name: str) -> Callable[[Json], Scene] | None:
    return _scene if short_name in _MAY_BE_DRAWN else None


def _scene(view: Json) -> Scene:
    board = _board_of(view)
    return board.scene(View.read(view)) if board else Scene(0, 0, text=view["text"].strip("\n"))


def _board_of(view: Json) -> Board | None:
    """A spectator of a game with secrets has neither a seat nor the history, and nothing to draw."""
    return _board_for(view["game"]) if "seat" in view or "history" in view else None


@lru_cache(maxsize=32)
def _board_for(game_string: str) -> Board | None:
    if game_string.partition("(")[0] not in _MAY_BE_DRAWN:
        return None
    return BOARDS.get(game_and_options(game_string)[0])


def _translated(move: str, words: Json) -> str:
    """Many games have steps that are one common word, alone or before a number or a card."""
    parts = re.fullmatch(r"([A-Za-z]+)[ :]+(\w+)", move)
    if parts and (template := words["common_verbs"].get(parts[1].lower())):
        return str(template).format(parts[2])
    return str(words["common_moves"].get(move.lower(), move))
