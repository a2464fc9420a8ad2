"""The state of a Stratégie match, and what each viewer may see of it."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from referee.game.contract import OMNISCIENT, Json, Observation, Outcome, State, UnplayablePositionError
from referee.game.ranking import rank_seats
from referee.games.strategie.rules.observations import Event, Placed, TurnEnded, masked
from referee.games.strategie.rules.options import Options
from referee.games.strategie.rules.play import ended, opening, play
from referee.games.strategie.rules.position import Ending, Position

if TYPE_CHECKING:
    from random import Random

ENDINGS = {
    "flag": "flag taken",
    "no-takers": "no takers left",
    "quiet": "quiet turns",
    "blocked": "nobody can act",
}
"""The `Outcome.ending` for each cause that the rules give."""


class StrategieState(State):
    """A Stratégie match in progress."""

    def __init__(self, options: Options) -> None:
        super().__init__(options.mode.sides)
        self.seat = 1
        self._position = opening(options)
        self._placements: dict[int, list[Placed]] = {OMNISCIENT: []}
        self._events: list[Event] = []
        self._between_turns = (self._position, 0)
        """The position and the number of events when this turn began. The other seats see nothing newer."""

    def go_to(self, position: Position) -> None:
        """Begin at a position in which all the seats have deployed."""
        if not position.moves():
            raise UnplayablePositionError(f"seat {position.seat} has no legal move")
        self._between_turns = (position, 0)
        self._set_position(position)

    def moves(self) -> Sequence[str]:
        return self._position.moves()

    def play(self, move: str) -> None:
        position = play(self._position, move, self._events)
        if self._position.deploying:
            placed = self._events.pop(0)
            assert isinstance(placed, Placed)
            for viewer in (placed.seat, OMNISCIENT):
                self._placements.setdefault(viewer, []).append(placed)
        self._set_position(position)

    def observe(self, viewer: int, events_seen: int = 0) -> Observation:
        sees_turn = viewer in (self._position.seat, OMNISCIENT)
        position, events_visible = (self._position, len(self._events)) if sees_turn else self._between_turns
        own = self._placements.get(viewer, [])
        events = [*own[events_seen:], *self._events[max(events_seen - len(own), 0) : events_visible]]
        return Observation(masked(position, viewer), events)

    def forfeit(self, seat: int, when: int) -> None:
        super().forfeit(seat, when)
        self._set_position(self._position)

    def stop(self, outcome: Outcome) -> Json:
        is_won = len(set(outcome.ranks)) > 1
        winners = (outcome.ranks.index(1) + 1,) if is_won else ()
        cause = "resignation" if outcome.ending == "resignation" else "adjudication"
        self._set_position(ended(self._position, Ending(winners, cause)))
        return self.outcome().details

    def outcome(self) -> Outcome:
        position = self._position
        assert position.ending is not None
        details = {
            "mode": position.options.mode.name,
            "winners": [seat for seat in position.ending.winners if seat not in self.forfeits],
            "ending": position.ending.cause,
            "turns": sum(isinstance(event, TurnEnded) for event in self._events),
            "lost": [
                sum(piece.seat == seat for piece in position.lost) for seat in position.options.mode.seats
            ],
        }
        return Outcome(ranks(position, self.forfeits), details, ending=ENDINGS.get(position.ending.cause, ""))

    def redraw_secrets(self, viewer: int, random: "Random") -> None:
        """Shuffles the kinds of the pieces that the viewer does not know."""
        hidden = [p for p in self._position.pieces.values() if p.seat != viewer and not p.revealed]
        kinds = random.sample([piece.kind for piece in hidden], len(hidden))
        kind_by_start = {piece.start: kind for piece, kind in zip(hidden, kinds, strict=True)}

        def redrawn(position: Position) -> Position:
            pieces = {
                s: p._replace(kind=kind_by_start.get(p.start, p.kind)) for s, p in position.pieces.items()
            }
            return position._replace(pieces=pieces)

        self._position = redrawn(self._position)
        self._between_turns = (redrawn(self._between_turns[0]), self._between_turns[1])

    def _set_position(self, position: Position) -> None:
        if self.forfeits and not position.ending:
            gone = {*self.forfeits, *(seat for seats in position.out for seat in seats)}
            left = tuple(seat for seat in position.options.mode.seats if seat not in gone)
            if len({self.sides[seat - 1] for seat in left}) <= 1:
                position = ended(position, Ending(left, "forfeit"))
        self._position, self.seat = position, position.seat
        if not position.turn:
            self._between_turns = (position, len(self._events))


def ranks(position: Position, forfeits: Mapping[int, int]) -> list[int]:
    """Each seat's rank: the winners first, then the seats still in, then those put out, the latest first."""
    assert position.ending is not None
    out_at = {seat: order for order, seats in enumerate(position.out) for seat in seats}
    merits = [
        (seat in position.ending.winners, out_at.get(seat, len(position.out)))
        for seat in position.options.mode.seats
    ]
    return rank_seats(merits, forfeits)
