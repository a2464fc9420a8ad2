"""The legal moves of a chess position, which are written out only when somebody reads them."""

from collections.abc import Iterator, Sequence
from typing import Any, overload

from referee.games.openspiel.library import SpielState, load_pyspiel

_TARGETS: tuple[dict[int, str], ...] = ({}, {})
"""For each player, the square that an action moves to, which is the same in every position."""


class ChessMoves(Sequence[str]):
    """The moves in SAN, in OpenSpiel's order.

    Writing them all takes ten times as long as finding and playing one. Engines read none of them, and a
    replay reads one.
    """

    def __init__(self, state: SpielState, player: int, actions: Sequence[int]) -> None:
        self.actions = actions
        self._board = state.board()  # a copy, so the list stays true after the match has moved on
        self._targets = _TARGETS[player]
        self._to_move = load_pyspiel().chess.action_to_move
        self._texts: dict[int, str] = {}

    def __len__(self) -> int:
        return len(self.actions)

    @overload
    def __getitem__(self, index: int) -> str: ...
    @overload
    def __getitem__(self, index: slice) -> list[str]: ...
    def __getitem__(self, index: int | slice) -> str | list[str]:
        if isinstance(index, slice):
            return [*self][index]
        action = self.actions[index]
        if action not in self._texts:
            self._texts[action] = self._to_move(action, self._board).to_san(self._board)
        return self._texts[action]

    def __iter__(self) -> Iterator[str]:
        return map(self.__getitem__, range(len(self.actions)))

    def __contains__(self, text: object) -> bool:
        try:
            self.index(text)
        except ValueError:
            return False
        return True

    def index(self, text: Any, *bounds: int) -> int:
        """The text has usually just been read. If not, the moves to the square that it names are tried."""
        for action, written in self._texts.items():
            if written == text:
                return self.actions.index(action)
        for index, action in enumerate(self.actions):
            if action not in self._targets:
                self._targets[action] = self.squares(action, False)[2:4]
            if self._targets[action] in str(text) and self[index] == text:
                return index
        return super().index(text, *bounds)  # castling names no square

    def __reduce__(self) -> tuple[type[list[str]], tuple[list[str]]]:
        """OpenSpiel's board cannot be pickled, and a bot may send a state to another process."""
        return list, ([*self],)

    def squares(self, action: int, is_chess960: bool) -> str:
        """The move as its two squares, such as `g1f3`."""
        return str(self._to_move(action, self._board).to_lan(is_chess960, self._board))
