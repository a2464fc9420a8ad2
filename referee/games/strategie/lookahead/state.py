"""A Stratégie match with nothing hidden, which a bot can look ahead in."""

from collections.abc import Mapping
from functools import lru_cache
from types import MappingProxyType
from typing import NamedTuple

from referee.games.strategie.rules import position as rules
from referee.games.strategie.rules.board import NAME
from referee.games.strategie.rules.play import play
from referee.games.strategie.rules.state import ranks


class Piece(NamedTuple):
    """A piece on the board. Read its fields by name, since later versions may add some."""

    square: str
    seat: int
    kind: str
    revealed: bool
    """Whether every seat knows its kind."""
    start: str
    """The square where it was deployed, which identifies it for the whole match."""
    most_steps: int
    """The most steps that it has taken in one turn."""


class StrategieState:
    """One possible state of the match. `StrategieSampler` makes it, and `play` returns a new one."""

    __slots__ = ("_moves", "_pieces", "_position")

    def __init__(self, position: rules.Position) -> None:
        self._position = position
        self._moves: tuple[str, ...] | None = None
        self._pieces: Mapping[str, Piece] | None = None

    @property
    def seat(self) -> int:
        """Who decides next; 0 once the match is over."""
        return self._position.seat

    @property
    def phase(self) -> str:
        """`deploy`, `play` or `over`."""
        return "over" if self._position.ending else "deploy" if self._position.deploying else "play"

    @property
    def pieces(self) -> Mapping[str, Piece]:
        """Every piece on the board, by square."""
        if self._pieces is None:
            pieces = self._position.pieces
            self._pieces = MappingProxyType({piece.square: piece for piece in map(shown, pieces.items())})
        return self._pieces

    @property
    def acting(self) -> str:
        """Within a turn, the square of the piece that acts; otherwise empty."""
        return NAME[self._position.turn.piece] if self._position.turn else ""

    @property
    def turns_to_draw(self) -> int:
        return self._position.turns_to_draw

    @property
    def ranks(self) -> tuple[int, ...] | None:
        """Each seat's rank, seat 1 first; None until the match is over."""
        return tuple(ranks(self._position, {})) if self._position.ending else None

    @property
    def winners(self) -> tuple[int, ...] | None:
        """The seats that won. It is empty in a draw, and None until the match is over."""
        return self._position.ending.winners if self._position.ending else None

    def lost(self, seat: int) -> tuple[str, ...]:
        """The kinds of the seat's removed pieces, earliest first."""
        return tuple([piece.kind for piece in self._position.lost if piece.seat == seat])

    def moves(self) -> tuple[str, ...]:
        """The legal moves, in the referee's order. It is empty once the match is over."""
        if self._moves is None:
            self._moves = tuple(self._position.moves()) if self.seat else ()
        return self._moves

    def play(self, move: str) -> "StrategieState":
        if move not in self.moves():
            raise ValueError(f"{move!r} is not a legal move here")
        return StrategieState(play(self._position, move, []))

    def __repr__(self) -> str:
        pieces = {square: f"{piece.seat} {piece.kind}" for square, piece in self.pieces.items()}
        return f"<StrategieState {self.phase} seat={self.seat} {pieces}>"


@lru_cache(maxsize=1 << 13)
def shown(placed: tuple[int, rules.Piece]) -> Piece:
    """The SDK's `Piece` for a square and the rules' piece on it."""
    square, piece = placed
    return Piece(NAME[square], piece.seat, piece.kind, piece.revealed, NAME[piece.start], piece.most_steps)
