"""An Épervier match that a bot can look ahead in."""

from functools import lru_cache

from referee.games.epervier.rules import state
from referee.games.epervier.rules.board import NAME, SQUARE, names
from referee.games.epervier.rules.observations import Phase
from referee.games.epervier.rules.options import Options
from referee.games.epervier.rules.position import Position
from referee.v1.referee_pb2 import MatchStart, Turn

_FACES = range(1, 7)
_ROLLS = tuple(((a, b), (1 if a == b else 2) / 36) for a in _FACES for b in _FACES if a <= b)


def options_of(match: MatchStart) -> Options:
    given = match.options.epervier
    return Options(
        colours=tuple(given.colours),
        finish_points=tuple(given.finish_points),
        wait_on_line=given.wait_on_line,
        sprint_jumps=given.sprint_jumps,
        max_turns=given.max_turns,
    )


class _Resumed(state.EpervierState):
    """The referee's own state class, rebuilt from a turn in the middle of a match."""

    def __init__(self, match: MatchStart, turn: Turn) -> None:
        options, view = options_of(match), turn.view.epervier
        super().__init__(options, match.seats)
        attackers = [0] * match.seats
        for pawn in view.attackers:
            attackers[pawn.seat - 1] |= SQUARE[pawn.square]
        hawk, moved = SQUARE.get(view.hawk, 0), SQUARE.get(view.moved, 0)
        self.seat = view.to_move
        self._phase = Phase(view.phase)
        self._hawk_turns = view.hawk_turns
        self._position = Position(
            options, view.hawk_seat, hawk, tuple(attackers), self.seat, tuple(view.dice), moved
        )
        self._grid = tuple(
            tuple(None if seat == row.round else points for seat, points in enumerate(row.points, 1))
            for row in view.grid
        )

    def fork(self) -> "_Resumed":
        clone = object.__new__(_Resumed)  # copy.copy would take longer than the move that follows
        clone.__dict__ = self.__dict__.copy()
        clone._events = []
        return clone


class EpervierState:
    """An Épervier match as it stands at a turn. It never changes: `play` and `roll` return a new state."""

    __slots__ = ("_moves", "_state")

    def __init__(self, match: MatchStart, turn: Turn) -> None:
        if not turn.view.HasField("epervier"):
            raise ValueError(f"EpervierState needs a turn of epervier, and this match is of {match.game}")
        self._state = _Resumed(match, turn)
        self._moves: tuple[str, ...] | None = None

    @property
    def seat(self) -> int:
        """Who rolls or decides next; 0 once the match is over."""
        return self._state.seat

    @property
    def phase(self) -> str:
        """`square`, `colour`, `walk` or `over`."""
        return self._state._phase.value

    @property
    def hawk_seat(self) -> int:
        """The seat that plays the hawk, which is also the number of the round."""
        return self._state._position.hawk_seat

    @property
    def hawk(self) -> str:
        """The hawk's square; empty until it is picked."""
        return NAME.get(self._state._position.hawk, "")

    @property
    def hawk_turns(self) -> int:
        return self._state._hawk_turns

    @property
    def dice(self) -> tuple[int, ...]:
        """What `seat` has left to play: two dice, one between the halves of a split roll, or none."""
        return self._state._position.dice

    @property
    def grid(self) -> tuple[tuple[int | None, ...], ...]:
        """The points of the finished rounds: a row for each round, with each seat's points or None for the
        hawk.
        """
        return self._state._grid

    @property
    def ranks(self) -> tuple[int, ...] | None:
        """Each seat's rank, seat 1 first; None until the match is over."""
        return None if self.seat else tuple(self._state.outcome().ranks)

    def attackers(self, seat: int) -> tuple[str, ...]:
        """The squares of the seat's pawns, by column, then row. Those on row 13 have scored."""
        return _names(self._state._position.attackers[self._index(seat)])

    def points(self, seat: int) -> int:
        """What the seat has scored in the match so far, the round in progress included."""
        index, position = self._index(seat), self._state._position
        finished = sum(row[index] or 0 for row in self.grid)
        return finished + position.options.points(position.attackers[index]) if self.seat else finished

    def rolls(self) -> tuple[tuple[tuple[int, int], float], ...]:
        """The 21 different rolls with their chances. It is empty unless a roll comes next."""
        return _ROLLS if self._state.chance else ()

    def roll(self, dice: tuple[int, int]) -> "EpervierState":
        if not self._state.chance:
            raise ValueError("no roll is due here")
        first, second = dice
        if first not in _FACES or second not in _FACES:
            raise ValueError(f"dice show 1 to 6, not {dice!r}")
        after = self._fork()
        after._state.roll((first, second))
        return after

    def moves(self) -> tuple[str, ...]:
        """The legal moves, in the referee's order. It is empty if a roll comes next or the match is over."""
        if self._moves is None:
            self._moves = tuple(self._state.moves()) if self.seat and not self._state.chance else ()
        return self._moves

    def play(self, move: str) -> "EpervierState":
        if move not in self.moves():
            hint = ": a roll comes first" if self.rolls() else ""
            raise ValueError(f"{move!r} is not a legal move here{hint}")
        after = self._fork()
        after._state.play(move)
        return after

    def __repr__(self) -> str:
        pawns = {seat: self.attackers(seat) for seat in self._state.sides if seat != self.hawk_seat}
        return f"<EpervierState {self.phase} seat={self.seat} dice={self.dice} hawk={self.hawk!r} {pawns}>"

    def _index(self, seat: int) -> int:
        if seat not in self._state.sides:
            raise ValueError(f"seats count from 1 to {len(self._state.sides)}, so there is no seat {seat}")
        return seat - 1

    def _fork(self) -> "EpervierState":
        clone = object.__new__(EpervierState)
        clone._state, clone._moves = self._state.fork(), None
        return clone


@lru_cache(maxsize=1 << 12)
def _names(squares: int) -> tuple[str, ...]:
    return tuple(names(squares))
