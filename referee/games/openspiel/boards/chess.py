"""Chess and Chess960. A view's text is a FEN, and a move is in standard algebraic notation."""

import re
from functools import cache, lru_cache

from referee.game.contract import Json
from referee.game.scene import Caption, Scene, ScenePiece, ScenePlayer, Shape
from referee.game.text import ShownMove
from referee.games.openspiel.boards.board import (
    Board,
    NameOf,
    Square,
    View,
    letters,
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
_WHITES_LEAD = {"K": 0, "k": 0} | _WORTH | {letter.lower(): -worth for letter, worth in _WORTH.items()}
_FILES, _RANKS = letters(8), numbers(8)
_SQUARES = {square_name((file, rank)): (file, rank) for file in range(1, 9) for rank in range(1, 9)}
_MOVE = re.compile(r"(?P<piece>[KQRBN]?)(?P<origin>[a-h]?\d?)(?P<takes>x?)(?P<to>[a-h]\d)=?(?P<new>[QRBN]?)")
_CASTLED_FILES = {"O-O": (7, 6), "O-O-O": (3, 4)}
"""Where the king and the rook end up, in Chess960 too."""
_ACTIONS_A_SQUARE = 73
_EMPTY_SQUARES = {ord(str(count)): "." * count for count in range(1, 9)}


class Chess(Board):
    table = "chess"

    def scene(self, view: View) -> Scene:
        board, to_move = _pieces(view.text), _to_move(view.text)
        origins = _last_origins(view)
        is_check = view.last_step.endswith(("+", "#"))
        king_in_check = ("K" if to_move == _WHITE else "k") if is_check else ""
        pieces = [
            _scene_piece(square, letter, origins.get(square), letter == king_in_check)
            for square, letter in board.items()
        ]
        lead = sum(map(_WHITES_LEAD.__getitem__, board.values()))
        caption = "checkmate" if view.last_step.endswith("#") else "check"
        return Scene(
            8,
            8,
            pieces,
            _FILES,
            _RANKS,
            board="chequered",
            players=_players(lead),
            captions=[Caption(caption)] if is_check else [],
            upside_down=view.seat == _BLACK,
        )

    def text(self, view: View) -> str:
        rows = [f"{8 - index} {' '.join(row)}" for index, row in enumerate(_rows(view.text))]
        side = "White" if _to_move(view.text) == _WHITE else "Black"
        turn = [] if view.is_over else [f"{side} to move"]
        return "\n".join([*rows, "  " + " ".join(_FILES), *turn, f"FEN: {view.text}"])

    def show_move(self, move: str, before: View, words: Json) -> ShownMove:
        plain = move.rstrip("+#")
        if plain in _CASTLED_FILES:
            return ShownMove(words["labels"][plain], _castling_clicks(plain, before))
        parts = _parts(move)
        origin = square_name(_origin_before(move, before))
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
    return fen.split()[0].translate(_EMPTY_SQUARES).split("/")


@lru_cache(maxsize=1)
def _pieces(fen: str) -> dict[Square, str]:
    """A site draws tens of thousands of positions, and a move changes few ranks. Hence the caches."""
    pieces: dict[Square, str] = {}
    for rank, row in enumerate(reversed(fen.split()[0].split("/")), 1):
        pieces |= _pieces_on_rank(row, rank)
    return pieces


@lru_cache(maxsize=256)
def _pieces_on_rank(row: str, rank: int) -> dict[Square, str]:
    squares = enumerate(row.translate(_EMPTY_SQUARES), 1)
    return {(file, rank): letter for file, letter in squares if letter != "."}


@cache
def _scene_piece(square: Square, letter: str, origin: Square | None, is_in_check: bool) -> ScenePiece:
    shape = _SHAPES[letter.upper()]
    return ScenePiece(*square, _owner(letter), shape=shape, came_from=origin, highlighted=is_in_check)


@cache
def _players(whites_lead: int) -> list[ScenePlayer]:
    return [
        ScenePlayer("black", "king", [Caption("ahead", [-whites_lead])] if whites_lead < 0 else []),
        ScenePlayer("white", "king", [Caption("ahead", [whites_lead])] if whites_lead > 0 else []),
    ]


def _owner(letter: str) -> int:
    return _WHITE if letter.isupper() else _BLACK


def _to_move(fen: str) -> int:
    return _WHITE if " w " in fen else _BLACK


def _parts(move: str) -> re.Match[str]:
    parts = _MOVE.match(move)
    assert parts, move
    return parts


def _origin(action: int, mover: int) -> Square:
    """OpenSpiel numbers the moves square by square, up each file from the mover's own side."""
    file, rank = divmod(action // _ACTIONS_A_SQUARE, 8)
    return file + 1, rank + 1 if mover == _WHITE else 8 - rank


def _origin_before(move: str, before: View) -> Square:
    """OpenSpiel is slow, so it is asked only if several pieces could make the move on an empty board."""
    parts, mover = _parts(move), _to_move(before.text)
    kind, target = parts["piece"] or "P", _SQUARES[parts["to"]]
    own_letter = kind if mover == _WHITE else kind.lower()
    # A pawn's move names no file unless the pawn leaves its own.
    named = parts["origin"] or (parts["to"][0] if kind == "P" else "")
    candidates = [
        square
        for square, letter in _pieces(before.text).items()
        if letter == own_letter and named in square_name(square) and _is_in_line(kind, square, target)
    ]
    if len(candidates) == 1:
        return candidates[0]
    return _origin(_actions(before.text, before.options["chess960"])[move], mover)


def _is_in_line(kind: str, origin: Square, target: Square) -> bool:
    across, up = abs(origin[0] - target[0]), abs(origin[1] - target[1])
    is_straight, is_diagonal = 0 in (across, up), across == up
    by_kind = {"N": across * up == 2, "B": is_diagonal, "R": is_straight, "P": up <= 2}
    return by_kind.get(kind, is_straight or is_diagonal)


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
    return {_SQUARES[parts["to"]]: _origin(view.last_action, mover)}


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
