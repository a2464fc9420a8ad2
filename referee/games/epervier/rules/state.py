"""A whole match: a round for each seat as the hawk, from the picks to the last walk."""

from collections.abc import Sequence
from functools import cache

from referee.game.contract import Observation, Outcome, State, UnplayablePositionError
from referee.games.epervier.rules.board import FINISH, SQUARE, names
from referee.games.epervier.rules.dice import DICE_OF, Dice, roll_of_turn
from referee.games.epervier.rules.notation import PASS, read_walk
from referee.games.epervier.rules.observations import (
    Blocked,
    BlockedOut,
    Event,
    Phase,
    Picked,
    Rolled,
    RoundBegan,
    RoundEnded,
    View,
    Walked,
)
from referee.games.epervier.rules.options import Options
from referee.games.epervier.rules.position import Position
from referee.games.epervier.rules.score import colours_in_play, final_outcome

_HAWK_SQUARES = tuple(names(FINISH))


class EpervierState(State):
    """An Épervier match in progress, as the referee holds it. Bots use the class in `lookahead.py`."""

    def __init__(self, options: Options, seats: int) -> None:
        super().__init__(range(1, seats + 1))
        self._options = options
        self._seats = seats
        self._grid: tuple[tuple[int | None, ...], ...] = ()
        self._events: list[Event] = []
        self._position: Position
        self._cleared_view: View | None = None
        self._begin_round(1)

    def go_to(self, position: Position) -> None:
        """Begin at a position in the middle of a round. Nobody has scored in the rounds before it."""
        if not position.in_play:
            raise UnplayablePositionError("its round is already over")
        seats, number = range(1, self._seats + 1), position.hawk_seat
        self._grid = tuple(tuple(None if seat == hawk else 0 for seat in seats) for hawk in range(1, number))
        self._phase, self._position, self.seat = Phase.WALK, position, position.seat
        self._events = [RoundBegan(number, number)]
        if not position.moved:
            self._events.append(Rolled(self.seat, (position.dice[0], position.dice[1])))

    def resolve(self, outcome: str) -> None:
        self.roll(DICE_OF[outcome])

    def roll(self, dice: Dice) -> None:
        options, hawk_seat, hawk, attackers, _, _, _, _ = self._position
        self._position = Position(options, hawk_seat, hawk, attackers, self.seat, dice)
        self._events.append(Rolled(self.seat, dice))
        self.chance = None

    def moves(self) -> Sequence[str]:
        if self._phase is Phase.WALK:
            return self._position.moves()
        return _HAWK_SQUARES if self._phase is Phase.SQUARE else self._free_colours()

    def play(self, move: str) -> None:
        if self._phase is Phase.WALK:
            self._walk(move)
        else:
            self._pick(move)

    def observe(self, viewer: int, events_seen: int = 0) -> Observation:
        position = self._position
        if position.seat != self.seat:
            position = position._replace(seat=self.seat)
        view = View(self._phase, position.hawk_seat, self._hawk_turns, position, self._grid)
        return Observation(view, self._events[events_seen:])

    def cleared_view(self) -> View | None:
        return self._cleared_view if self._phase is Phase.SQUARE else None

    def outcome(self) -> Outcome:
        return final_outcome(self._grid, self._options, self.forfeits)

    def _begin_round(self, number: int) -> None:
        self._phase = Phase.SQUARE
        self._hawk_turns = 0
        self._position = Position(self._options, number, 0, (0,) * self._seats, number, ())
        self._events.append(RoundBegan(number, number))
        self.seat = number

    def _free_colours(self) -> list[str]:
        taken = sum(self._position.attackers)
        return [colour for colour in self._options.colours if not taken & _start_squares(colour)]

    def _pick(self, choice: str) -> None:
        self._events.append(Picked(self.seat, choice))
        position = self._position
        if self._phase is Phase.SQUARE:
            self._position = position._replace(hawk=SQUARE[choice])
        else:
            attackers = list(position.attackers)
            attackers[self.seat - 1] |= _start_squares(choice)
            self._position = position._replace(attackers=tuple(attackers))
        picks = sum(self._position.attackers).bit_count() // 2  # a colour has two pawns
        if picks < colours_in_play(self._seats):
            self._phase = Phase.COLOUR
            self.seat = (position.hawk_seat + picks % (self._seats - 1)) % self._seats + 1
        else:
            self._phase = Phase.WALK
            self._begin_turn(position.hawk_seat % self._seats + 1)

    def _begin_turn(self, seat: int) -> None:
        self.seat = seat
        self.chance = roll_of_turn(self._position.hawk_seat, seat, self._hawk_turns + 1)

    def _walk(self, move: str) -> None:
        after = self._position = self._position.play(move)
        self._events.append(Blocked(self.seat) if move == PASS else Walked(self.seat, read_walk(move)))
        if after.dice:
            return
        if self.seat == after.hawk_seat:
            self._hawk_turns += 1
        if after.in_play and self._hawk_turns < self._options.max_turns:
            self._begin_turn(after.next_seat())
            return
        if after.blocked_out:
            self._events.append(BlockedOut(after.blocked_out))
        self._end_round()

    def _end_round(self) -> None:
        number = self._position.hawk_seat
        row = tuple(
            None if seat == number else self._options.points(pawns)
            for seat, pawns in enumerate(self._position.attackers, 1)
        )
        self._grid += (row,)
        self._events.append(RoundEnded(number, row))
        if number < self._seats:
            self._cleared_view = View(Phase.WALK, number, self._hawk_turns, self._position, self._grid)
            self._begin_round(number + 1)
        else:
            self._phase = Phase.OVER
            self.seat = 0


@cache
def _start_squares(colour: str) -> int:
    return sum(SQUARE[f"{column}1"] for column in colour)
