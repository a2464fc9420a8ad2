"""The sampling of full Stratégie positions that agree with everything that a seat has seen."""

from collections.abc import Callable
from functools import lru_cache
from random import Random

from referee.games.strategie.lookahead.hidden_army import HiddenArmy
from referee.games.strategie.lookahead.state import Piece, StrategieState, shown
from referee.games.strategie.rules import position as rules
from referee.games.strategie.rules.action_resolver import ActionResolver
from referee.games.strategie.rules.board import SQUARE
from referee.games.strategie.rules.endings import check_ending
from referee.games.strategie.rules.options import Options
from referee.v1.referee_pb2 import MatchStart, Turn

_LEAST_WEIGHT = 1e-9
"""The floor of a weight: a bot's guess may make a kind unlikely, but only what was seen can rule it out."""
_MOST_ATTEMPTS = 10_000
"""The limit on rejected samples.

The true position can always be drawn, so only an impossible view reaches it.
"""


class StrategieSampler:
    """A sampler that gives the hidden pieces random kinds, consistent with the turn's view.

    `weight(piece, kind)` is the bot's own guess at how well a kind suits a hidden piece, 1 being neutral.
    """

    def __init__(
        self, match: MatchStart, turn: Turn, *, weight: Callable[[Piece, str], float] | None = None
    ) -> None:
        if not turn.view.HasField("strategie"):
            raise ValueError(f"StrategieSampler needs a turn of strategie, and this match is of {match.game}")
        self._known = known = _read(match, turn)
        self._weight = weight
        # During deployment the view shows no other army, so `sample` has to place those too.
        self._hidden = [] if known.deploying else self._armies(known.pieces)

    def sample(self, random: Random) -> StrategieState:
        known = self._known
        pieces, hidden = known.pieces, self._hidden
        if known.deploying:
            pieces = pieces | self._earlier_deployments(random)
            hidden = self._armies(pieces)
        for _ in range(_MOST_ATTEMPTS):
            sampled = pieces.copy()
            for squares, army in hidden:
                for square, kind in zip(squares, army.deal(random), strict=True):
                    sampled[square] = _as_kind(pieces[square], kind)
            position = known._replace(pieces=sampled)
            # The match goes on, so a sample with so few takers that it would have ended is wrong.
            if known.deploying or not check_ending(ActionResolver(position, [])):
                return StrategieState(position)
        raise ValueError("no position in which the match goes on fits this view")

    def _earlier_deployments(self, random: Random) -> dict[int, rules.Piece]:
        options = self._known.options
        return {
            square: rules.Piece(seat, rules.HIDDEN, square)
            for seat in range(1, self._known.seat)
            for square in random.sample(options.board.zones[seat], options.mode.armies[seat - 1].size)
        }

    def _armies(self, pieces: dict[int, rules.Piece]) -> list[tuple[list[int], HiddenArmy]]:
        armies = []
        for seat, army in enumerate(self._known.options.mode.armies, 1):
            if squares := [s for s, piece in pieces.items() if piece.seat == seat and not piece.kind]:
                seen = [p.kind for p in (*pieces.values(), *self._known.lost) if p.seat == seat and p.kind]
                weights = [self._weights(square, pieces[square], army.kinds) for square in squares]
                armies.append((squares, HiddenArmy(army, seen, weights)))
        return armies

    def _weights(self, square: int, piece: rules.Piece, kinds: tuple[str, ...]) -> dict[str, float]:
        possible = [kind for kind in kinds if kind not in piece.passed_over]
        if self._weight is None:
            return dict.fromkeys(possible, 1.0)
        public = shown((square, piece))
        return {kind: max(self._weight(public, kind), _LEAST_WEIGHT) for kind in possible}


def _read(match: MatchStart, turn: Turn) -> rules.Position:
    """The turn's position, with the hidden kinds left empty.

    `passed_over` holds every kind that is ruled out.
    """
    given, view = match.options.strategie, turn.view.strategie
    options = _options(given.mode, given.board, given.winner_advances, given.chain_mines, given.quiet_turns)
    pieces = {
        SQUARE[p.square]: rules.Piece(
            p.seat,
            p.kind,
            SQUARE[p.start],
            p.revealed,
            p.most_steps,
            p.survived_blast,
            frozenset(p.ruled_out),
        )
        for p in view.pieces
    }
    begun = None
    if view.acting:
        begun = rules.Turn(SQUARE[view.origin], SQUARE[view.acting], view.actions, view.attacked)
    lost = tuple(rules.Piece(losses.seat, kind, 0) for losses in view.lost for kind in losses.kinds)
    out = tuple((seat,) for seat in view.out)
    deploying = view.phase == "deploy"
    return rules.Position(options, pieces, view.to_move, view.turns_to_draw, begun, deploying, lost, out)


@lru_cache(maxsize=8)
def _options(mode: str, board: str, winner_advances: bool, chain_mines: bool, quiet_turns: int) -> Options:
    switches = {"winner_advances": winner_advances, "chain_mines": chain_mines}
    return Options.read({"mode": mode, "board": board, "quiet_turns": quiet_turns, **switches})


@lru_cache(maxsize=1 << 12)
def _as_kind(piece: rules.Piece, kind: str) -> rules.Piece:
    return piece._replace(kind=kind)
