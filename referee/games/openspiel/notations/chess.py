"""Chess for UCI engines, which write a move as its two squares. OpenSpiel's moves are in SAN."""

from referee.game.contract import Json, Rules
from referee.game.notation import Notation
from referee.games.openspiel.library import load_pyspiel
from referee.games.openspiel.state import OpenSpielState

_LAST_ACTION: dict[tuple[int, str], int] = {}
"""The action that each player's text last stood for. Trying it first saves writing out every legal move."""


class ChessNotation(Notation):
    """It follows the match on a board of its own. In Chess960, castling is the king taking its own rook."""

    protocol = "uci"
    colours = "bw"

    def __init__(self, rules: Rules, position: Json | None) -> None:
        super().__init__(rules, position)
        first = rules.start() if position is None else rules.start_at(position)
        assert isinstance(first, OpenSpielState)
        self._state = first.spiel_state.clone()
        self._action_to_move = load_pyspiel().chess.action_to_move
        self._is_960 = bool(rules.options["chess960"])
        self._first_ranks = first.chance.outcomes if first.chance else ()
        self._last_read = ("", 0, "")
        self.settings = {"UCI_Chess960": "true" if self._is_960 else "false"}
        self.start = "startpos" if position is None else f"fen {self._state}"

    def play(self, step: str) -> str:
        if self._first_ranks:
            action, _ = self._state.chance_outcomes()[self._first_ranks.index(step)]
            self._state.apply_action(action)
            self._first_ranks, self.start = (), f"fen {self._state}"
            return ""
        san, action, move = self._last_read
        if san != step:
            action = self._state.parse_move_to_action(step)
            move = self._squares(action)
        self._state.apply_action(action)
        self._last_read = ("", 0, "")
        return move

    def read(self, move: str) -> str:
        """OpenSpiel's own parser is not used, since it prints, or fails, when a move is illegal."""
        move, legal = move.lower(), self._state.legal_actions()
        key = (self._state.current_player(), move)
        action = _LAST_ACTION.get(key)
        if action is None or action not in legal or self._squares(action) != move:
            action = next((action for action in legal if self._squares(action) == move), None)
            if action is None:
                return ""
            _LAST_ACTION[key] = action
        san: str = self._state.action_to_string(action)
        self._last_read = (san, action, move)
        return san

    def write(self, move: str) -> str:
        return self._squares(self._state.parse_move_to_action(move))

    def _squares(self, action: int) -> str:
        board = self._state.board()
        return str(self._action_to_move(action, board).to_lan(self._is_960, board))
