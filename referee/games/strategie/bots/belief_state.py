"""What a seat knows at one decision, and what pieces and fights are then worth, in points of material."""

from collections import defaultdict
from functools import cache
from typing import NamedTuple

from referee.games.strategie.bots.geometry import mask_of
from referee.games.strategie.bots.odds import Clues, Odds, army_odds
from referee.games.strategie.bots.seat_setup import SeatSetup
from referee.games.strategie.rules.board import SQUARE, nine_squares
from referee.games.strategie.rules.kinds import (
    BEATS,
    CAVALIER,
    FLAG,
    MINE,
    OFFICERS,
    SCOUT,
    SNIPER,
    SOLDIER,
    SPY,
    TAKERS,
)
from referee.v1.strategie_pb2 import StrategieView

WIN = 50.0
"""What it is worth to take the last flag or the last taker."""
WORTH = {SOLDIER: 1.6, MINE: 1.5, SCOUT: 2.6, SNIPER: 2.4, CAVALIER: 4.5, SPY: 2.0}
WORTH |= {officer: 5.0 + 1.6 * rank**0.8 for rank, officer in enumerate(OFFICERS)}
_SPY_PREY = 0.5
"""Added to a spy's worth for each officer or cavalier that it could meet, up to eight."""
_SCARCITY = 5.0
"""A bonus that is shared among a side's takers, because the side cannot win without one."""
_GUESSED_FLAG = 25.0
"""What a hidden flag counts for. At its full worth, every taker would be thrown away on long odds."""
_RIVAL_SHARE = 0.75
"""What an enemy's loss counts for when a third side profits from it too."""
_REVEAL_COST = {SOLDIER: 0.1, SPY: 1.2, CAVALIER: 0.3, SCOUT: 0.3, SNIPER: 0.4, FLAG: 2.0, MINE: 1.0}
_REVEAL_COST |= dict.fromkeys(OFFICERS, 0.5)
"""What a piece loses by being revealed."""
_MOST_ATTACK_BONUS = 5.0
"""What any attack gains once the match is about to be drawn."""
_LOSING_SHARE = 0.7
"""A side with less than this share of its enemies' material is content with a draw."""


class OwnPiece(NamedTuple):
    """One of the seat's own pieces."""

    kind: str
    revealed: bool
    start: int


class BeliefState:
    """The board as one seat knows it: its own pieces, and the odds of every other piece's kind."""

    def __init__(
        self, setup: SeatSetup, view: StrategieView, clues: Clues | None, boldness: float = 0.0
    ) -> None:
        """`army_odds` explains `clues`. `boldness` is added to the value of every attack."""
        self.setup, self.geometry, self.view = setup, setup.geometry, view
        self.pieces = {SQUARE[piece.square]: piece for piece in view.pieces}
        self.owner = {square: piece.seat for square, piece in self.pieces.items()}
        self.own = {
            square: OwnPiece(piece.kind, piece.revealed, SQUARE[piece.start])
            for square, piece in self.pieces.items()
            if piece.seat == setup.seat
        }
        self.odds: dict[int, Odds] = {}
        for seat in setup.options.mode.seats:
            self.odds |= army_odds(setup, view, seat, clues)
        self._odds_for_enemy = {piece.start: self.odds[square] for square, piece in self.own.items()}
        self.odds |= {square: {piece.kind: 1.0} for square, piece in self.own.items()}
        self.enemies = [square for square, seat in self.owner.items() if seat in setup.enemies]
        self.occupied, self.enemy_mask = mask_of(self.pieces), mask_of(self.enemies)
        self.flag = next((square for square, piece in self.own.items() if piece.kind == FLAG), 0)
        self._counts: dict[int, Odds] = {seat: defaultdict(float) for seat in setup.options.mode.seats}
        for square, odds in self.odds.items():
            counts = self._counts[self.owner[square]]
            for kind, chance in odds.items():
                counts[kind] += chance
        self.worth = {seat: self._worths(seat) for seat in self._counts}
        """What this seat gains when a piece is removed, by owner and kind. Its own pieces are below zero."""
        self.attack_bonus = boldness + self._draw_pressure()
        """What an attack is worth beyond the pieces that it removes."""
        # These are cached, since each is called many times in a turn with the same arguments.
        self.fight = cache(self._fight)
        self.gain = cache(self._gain)
        self.enemy_gain = cache(self._enemy_gain)
        self.blast = cache(self._blast)

    def reveal_cost(self, piece: OwnPiece) -> float:
        """What that piece would lose by being revealed."""
        if piece.revealed:
            return 0.0
        already_suspected = self._odds_for_enemy[piece.start].get(piece.kind, 0)
        return _REVEAL_COST[piece.kind] * (1 - already_suspected)

    def _worths(self, seat: int) -> dict[str, float]:
        """What this seat gains when that seat loses a piece of each kind."""
        mode, hostile = self.setup.options.mode, self.setup.options.enemies[seat]
        friends = [counts for other, counts in self._counts.items() if other not in hostile]
        takers = sum([counts[kind] for counts in friends for kind in sorted(TAKERS)])
        prey = sum([self._counts[other][kind] for other in sorted(hostile) for kind in (*OFFICERS, CAVALIER)])
        worth = WORTH | {SPY: WORTH[SPY] + _SPY_PREY * min(prey, 8), FLAG: WIN}
        sides = {mode.sides[owner - 1] for owner in self.owner.values()}
        is_rival = seat in self.setup.enemies and len(sides) > 2
        scarcity = min(_SCARCITY / max(takers - 1, 0.01), _SCARCITY if is_rival else WIN - 5)
        for kind in TAKERS:
            worth[kind] += scarcity
        if sum([counts[FLAG] for counts in friends]) > 1.5:  # a team plays on with its other flag
            worth[FLAG] = WIN / 2
        share = _RIVAL_SHARE if is_rival else 1.0 if seat in self.setup.enemies else -1.0
        return {kind: share * points for kind, points in worth.items()}

    def _draw_pressure(self) -> float:
        """A bonus for attacks that grows as a draw nears, unless the seat is so far behind as to want one."""
        material = {
            seat: sum([count * WORTH.get(kind, 0.0) for kind, count in counts.items()])
            for seat, counts in self._counts.items()
        }
        strongest = max(material[seat] for seat in self.setup.enemies)
        if len(material) == 2 and material[self.setup.seat] < _LOSING_SHARE * strongest:
            return 0.0
        quiet = 1 - self.view.turns_to_draw / self.setup.options.turns_to_draw
        return _MOST_ATTACK_BONUS * max(quiet, 0)

    def _fight(self, kind: str, seat: int, other: str) -> float:
        """What this seat gains when its piece of `kind` fights that seat's piece of kind `other`."""
        if other in BEATS[kind]:
            return self.worth[seat][other]
        if kind in BEATS[other]:
            return self.worth[self.setup.seat][kind]
        return self.worth[seat][other] + self.worth[self.setup.seat][kind]  # equal pieces both die

    def _gain(self, kind: str, target: int) -> float:
        """What an attack on that enemy gains on average. A blast is taken to remove only the two."""
        seat, hidden = self.owner[target], not self.pieces[target].revealed
        gain = 0.0
        for other, chance in self.odds[target].items():
            if other == FLAG and kind in TAKERS:
                flag = self.worth[seat][FLAG]
                result = flag * (_GUESSED_FLAG + (WIN - _GUESSED_FLAG) * chance) / WIN
            elif other == FLAG:
                result = _REVEAL_COST[FLAG] * hidden * (1 - chance)
            elif other == MINE:
                result = self.worth[seat][MINE]
                if kind not in (SCOUT, SNIPER):
                    result += self.worth[self.setup.seat][kind]
            else:
                result = self.fight(kind, seat, other)
                if hidden and kind in BEATS[other]:
                    result += _REVEAL_COST[other] * (1 - chance)
            gain += chance * result
        return gain

    def _enemy_gain(self, seat: int, kind: str, piece: OwnPiece) -> float:
        """What that seat, which may not know the piece's kind, expects to gain by attacking it."""
        odds = {piece.kind: 1.0} if piece.revealed else self._odds_for_enemy[piece.start]
        enemy_gain = 0.0
        for other, chance in odds.items():
            if other == FLAG:
                enemy_gain += chance * _GUESSED_FLAG * (kind in TAKERS)
            elif other == MINE:
                enemy_gain -= chance * self.worth[seat][kind] * (kind not in (SCOUT, SNIPER))
            else:
                enemy_gain -= chance * self.fight(other, seat, kind)
        return enemy_gain

    def _blast(self, mine: int, absent: int = 0) -> float:
        """What this seat gains from the pieces around a mine that goes off, apart from the absent one."""
        gain, mines, caught = 0.0, [mine], {mine, absent}
        for centre in mines:
            for square in nine_squares(centre):
                if square in self.odds and square not in caught:
                    caught.add(square)
                    worth, odds = self.worth[self.owner[square]], self.odds[square]
                    gain += sum([chance * worth[kind] for kind, chance in odds.items() if kind != SCOUT])
                    if self.setup.options.chain_mines and odds.get(MINE, 0) > 0.5:
                        mines.append(square)
        return gain
