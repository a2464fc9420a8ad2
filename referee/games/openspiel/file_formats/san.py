"""Finds the legal chess move that a book means, however it spells it."""

import re

from referee.games.openspiel.library import SpielState, load_pyspiel
from referee.inputs.errors import InputError

_CASTLING = re.compile(r"[O0o]-?[O0o](-?[O0o])?")
_MOVE = re.compile(r"([KQRBNP])?([a-h])?([1-8])?[-x:]?([a-h][1-8])(?:[=/]?([QRBNqrbn]))?")


def find_action(state: SpielState, written: str) -> int:
    """Checks and captures need not be marked, and more of the first square may be given than is needed."""
    bare = written.rstrip("+#!?").removesuffix("e.p.").removesuffix("ep")
    if castling := _CASTLING.fullmatch(bare):
        text = "O-O-O" if castling[1] else "O-O"
        actions = [a for a in state.legal_actions() if state.action_to_string(a).rstrip("+#") == text]
    elif move := _MOVE.fullmatch(bare):
        actions = _actions_like(state, *move.groups(""))
    else:
        raise InputError("is not a move in algebraic notation")
    if len(actions) > 1:
        raise InputError(f"could be {' or '.join(map(state.action_to_string, actions))}")
    if not actions:
        raise InputError("is not legal there")
    return int(actions[0])


def _actions_like(
    state: SpielState, piece: str, file: str, rank: str, target: str, promotion: str
) -> list[int]:
    board, to_move = state.board(), load_pyspiel().chess.action_to_move
    is_by_squares = not piece and file and rank  # as in g1f3, which does not name its piece
    wanted = re.compile(f"{file or '.'}{rank or '.'}{target}{promotion.lower()}")
    actions = [a for a in state.legal_actions() if wanted.fullmatch(to_move(a, board).to_lan())]
    if is_by_squares:
        return actions
    # A pawn's move begins with its file, which is the target's unless it captures.
    first_letter = (file or target[0]) if piece in ("", "P") else piece
    return [action for action in actions if state.action_to_string(action)[0] == first_letter]
