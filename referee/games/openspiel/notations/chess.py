"""Chess for UCI engines, which write a move as its two squares. OpenSpiel's moves are in SAN."""

from referee.game.contract import Rules, State
from referee.game.notation import Notation
from referee.games.openspiel.chess_moves import ChessMoves
from referee.games.openspiel.state import OpenSpielState

_USUAL_START = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"

_LAST_ACTION: dict[tuple[int, str], int] = {}
"""The action that each seat's text last stood for. Trying it first saves writing out every legal move."""


class ChessNotation(Notation):
    """In Chess960, castling is the king taking its own rook."""

    protocol = "uci"
    colours = "bw"

    def __init__(self, rules: Rules, first: State) -> None:
        super().__init__(rules, first)
        assert isinstance(first, OpenSpielState)
        self._is_960 = bool(rules.options["chess960"])
        self.settings = {"UCI_Chess960": "true" if self._is_960 else "false"}
        fen = str(first.spiel_state)
        self.start = "startpos" if fen == _USUAL_START and not self._is_960 else f"fen {fen}"

    def read(self, state: State, move: str) -> str:
        """OpenSpiel's own parser is not used, since it prints, or fails, when a move is illegal."""
        move, moves = move.lower(), state.moves()
        assert isinstance(moves, ChessMoves)
        key = (state.seat, move)
        action = _LAST_ACTION.get(key)
        if action is None or action not in moves.actions or moves.squares(action, self._is_960) != move:
            action = next((own for own in moves.actions if moves.squares(own, self._is_960) == move), None)
            if action is None:
                return ""
            _LAST_ACTION[key] = action
        return moves[moves.actions.index(action)]

    def write(self, state: State, move: str) -> str:
        moves = state.moves()
        assert isinstance(moves, ChessMoves)
        return moves.squares(moves.actions[moves.index(move)], self._is_960)
