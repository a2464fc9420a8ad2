"""Why a match ended, in the games that have several ways to end."""

from collections.abc import Callable
from typing import NamedTuple

from referee.games.openspiel.library import SpielState

_HALFMOVES_TO_A_DRAW = 100


def ending_of(name: str, state: SpielState) -> str:
    """For a state that is terminal. It is empty for a game whose endings have no names."""
    return _ENDINGS[name](state) if name in _ENDINGS else ""


class ChessCounters(NamedTuple):
    """The last two fields of a FEN."""

    halfmove_clock: int
    move_number: int


def chess_counters(state: SpielState) -> ChessCounters:
    *_, halfmoves, move_number = state.board().to_fen().split()
    return ChessCounters(int(halfmoves), int(move_number))


def _chess(state: SpielState) -> str:
    if any(state.returns()):
        return "checkmate"
    if state.is_repetition_draw():
        return "repetition"
    if not state.board().has_legal_moves():
        return "stalemate"
    halfmoves, _ = chess_counters(state)
    return "fifty moves" if halfmoves >= _HALFMOVES_TO_A_DRAW else "insufficient material"


def _go(state: SpielState) -> str:
    game, history = state.get_game(), state.history()
    passing = game.num_distinct_actions() - 1
    if history[-2:] == [passing, passing]:
        return "two passes"
    return "move limit" if len(history) >= game.max_game_length() else "repetition"


_ENDINGS: dict[str, Callable[[SpielState], str]] = {"chess": _chess, "go": _go}
