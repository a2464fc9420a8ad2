"""The moves that a person tries out in a draft phase, such as a deployment, before the match gets them."""

from collections.abc import Sequence

from referee.game.contract import Json
from referee.game.plugin import Game
from referee.match.match import Match
from referee.match.replay import rewound


class Draft:
    """A list of moves from the match's present position, which are played on a copy of it."""

    def __init__(self, game: Game, match: Match, seat: int, moves: Sequence[str] = ()) -> None:
        self.moves: list[str] = []
        self.copy = rewound(match, len(match.history))
        self.is_complete = False
        """Whether the moves finish the seat's part of the phase."""
        self.view = game.encoder.view(self.copy.observe(seat).view)
        """A complete draft keeps the view before its last move, since the next may show the others'."""
        self.events: list[Json] = []
        """What that last move did."""
        self._game = game
        self._match = match
        self._seat = seat
        for move in moves:
            self.add(move)

    @property
    def legal_moves(self) -> Sequence[str]:
        return () if self.is_complete else self.copy.moves

    def add(self, move: str) -> None:
        """A move that is not legal now is left out."""
        if move not in self.legal_moves:
            return
        encoder, events_seen = self._game.encoder, len(self.copy.observe(self._seat).events)
        self.moves.append(move)
        self.copy.answer(move, 0.0)
        is_own_turn = self.copy.advance() == self._seat
        view, events = self.copy.observe(self._seat, events_seen)
        if is_own_turn and self._game.phase(encoder.view(view)) == self._game.draft_phase:
            self.view = encoder.view(view)
        else:
            self.is_complete, self.events = True, [encoder.event(event) for event in events[:1]]

    def without(self, move: str) -> "Draft":
        return Draft(self._game, self._match, self._seat, [own for own in self.moves if own != move])
