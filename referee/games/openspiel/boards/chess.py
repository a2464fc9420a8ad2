"""Chess and Chess960. A view's text is a FEN, and a move is in standard algebraic notation."""

import re
from collections import Counter
from functools import lru_cache

from referee.game.contract import Json
from referee.game.scene import Caption, Scene, ScenePiece, ScenePlayer, Shape
from referee.game.text import ShownMove
from referee.games.openspiel.boards.board import (
    Board,
    NameOf,
    Square,
    View,
    lettered_squares,
    letters,
    marks,
    numbers,
    square_name,
)
from referee.games.openspiel.library import load_game

_BLACK, _WHITE = 1, 2
_SHAPES: dict[str, Shape] = {
    "K": "king",
    "Q": "queen",
    "R": "rook",
    "B": "bishop",
    "N": "knight",
    "P": "pawn",
}
_WORTH = {"Q": 9, "R": 5, "B": 3, "N": 3, "P": 1}
_MOVE = re.compile(r"(?P<piece>[KQRBN]?)(?P<origin>[a-h]?\d?)(?P<takes>x?)(?P<to>[a-h]\d)=?(?P<new>[QRBN]?)")
_CASTLED_FILES = {"O-O": (7, 6), "O-O-O": (3, 4)}
"""Where the king and the rook end up, in Chess960 too."""
_ACTIONS_A_SQUARE = 73


class Chess(Board):
    table = "chess"

    def scene(self, view: View) -> Scene:
        board, to_move = _pieces(view.text), _to_move(view.text)
        origins = _last_origins(view)
        is_check = view.last_step.endswith(("+", "#"))
        pieces = [
            ScenePiece(
                *square,
                seat=_owner(letter),
                shape=_SHAPES[letter.upper()],
                came_from=origins.get(square),
                highlighted=is_check and letter in "Kk" and _owner(letter) == to_move,
            )
            for square, letter in board.items()
        ]
        material = Counter[int]()
        for letter in board.values():
            material[_owner(letter)] += _WORTH.get(letter.upper(), 0)
        lead = material[_WHITE] - material[_BLACK]
        players = [
            ScenePlayer("black", "king", [Caption("ahead", [-lead])] if lead < 0 else []),
            ScenePlayer("white", "king", [Caption("ahead", [lead])] if lead > 0 else []),
        ]
        caption = "checkmate" if view.last_step.endswith("#") else "check"
        return Scene(
            8,
            8,
            pieces,
            letters(8),
            numbers(8),
            board="chequered",
            players=players,
            captions=[Caption(caption)] if is_check else [],
            upside_down=view.seat == _BLACK,
        )

    def text(self, view: View) -> str:
        rows = [f"{8 - index} {' '.join(row)}" for index, row in enumerate(_rows(view.text))]
        side = "White" if _to_move(view.text) == _WHITE else "Black"
        turn = [] if view.is_over else [f"{side} to move"]
        return "\n".join([*rows, "  " + " ".join(letters(8)), *turn, f"FEN: {view.text}"])

    def show_move(self, move: str, before: View, words: Json) -> ShownMove:
        mover, plain = _to_move(before.text), move.rstrip("+#")
        if plain in _CASTLED_FILES:
            return ShownMove(words["labels"][plain], _castling_clicks(plain, before))
        parts = _parts(move)
        origin = square_name(_origin(_actions(before.text, before.options["chess960"])[move], mover))
        piece = words["names"][parts["piece"] or "P"]
        label = words["labels"]["take" if parts["takes"] else "move"].format(piece, origin, parts["to"])
        if parts["new"]:
            label += words["labels"]["promote"].format(words["pieces"][parts["new"]])
        kind = "capture" if parts["takes"] else "move"
        return ShownMove(label, [origin, parts["to"]], kind, priority=_WORTH.get(parts["new"], 0))

    def tell_move(self, move: str, seat: int, after: View, words: Json) -> str:
        plain = move.rstrip("+#")
        check = words["mate"] if move.endswith("#") else words["check"] if move.endswith("+") else ""
        if plain in _CASTLED_FILES:
            return f"{words[plain]}{check}"
        parts = _parts(move)
        [origin] = _last_origins(after).values()
        piece = words["pieces"][parts["piece"] or "P"]
        told = words["take" if parts["takes"] else "move"].format(piece, square_name(origin), parts["to"])
        promotion = words["promote"].format(words["pieces"][parts["new"]]) if parts["new"] else ""
        return f"{told}{promotion}{check}"

    def tell_chance(self, outcome: str, after: View, words: Json, name_of: NameOf) -> str:
        return str(words["drawn"])

    def explain_turn(self, view: View, words: Json) -> str:
        return str(words["turn_960" if view.options["chess960"] else "turn"])


def _rows(fen: str) -> list[str]:
    return re.sub(r"\d", lambda count: "." * int(count[0]), fen.split()[0]).split("/")


def _pieces(fen: str) -> dict[Square, str]:
    return {square: letter for square, letter in marks(_rows(fen)) if letter != "."}


def _owner(letter: str) -> int:
    return _WHITE if letter.isupper() else _BLACK


def _to_move(fen: str) -> int:
    return _WHITE if fen.split()[1] == "w" else _BLACK


def _parts(move: str) -> re.Match[str]:
    parts = _MOVE.match(move)
    assert parts, move
    return parts


def _origin(action: int, mover: int) -> Square:
    """OpenSpiel numbers the moves square by square, up each file from the mover's own side."""
    file, rank = divmod(action // _ACTIONS_A_SQUARE, 8)
    return file + 1, rank + 1 if mover == _WHITE else 8 - rank


def _last_origins(view: View) -> dict[Square, Square]:
    """Where each piece that has just moved came from, by its square."""
    move, mover = view.last_step.rstrip("+#"), _BLACK + _WHITE - _to_move(view.text)
    if move in _CASTLED_FILES:
        rank, (king, rook) = 1 if mover == _WHITE else 8, _CASTLED_FILES[move]
        if view.options["chess960"]:  # the view does not say where they stood
            return {(king, rank): (king, rank), (rook, rank): (rook, rank)}
        return {(king, rank): (5, rank), (rook, rank): (8 if move == "O-O" else 1, rank)}
    if view.last_action is None or not (parts := _MOVE.match(move)):
        return {}
    return {lettered_squares(parts["to"])[0]: _origin(view.last_action, mover)}


def _castling_clicks(move: str, view: View) -> list[str]:
    """The king and where it goes. In Chess960 it may not move at all, so the second click is on the rook."""
    own, rank = (str.upper, 1) if _to_move(view.text) == _WHITE else (str.lower, 8)
    king = _rows(view.text)[8 - rank].index(own("k")) + 1
    target = _CASTLED_FILES[move][0]
    if view.options["chess960"]:
        rooks = [ord(right.lower()) - ord("a") + 1 for right in view.text.split()[2] if right == own(right)]
        target = max(rooks) if move == "O-O" else min(rooks)
    return [square_name((king, rank)), square_name((target, rank))]


@lru_cache(maxsize=8)
def _actions(fen: str, is_960: bool) -> dict[str, int]:
    state = load_game("chess", {"chess960": is_960}).new_initial_state(fen)
    return {state.action_to_string(action): action for action in state.legal_actions()}
