"""The danger that lies two enemy turns ahead: a walk that corners a piece, or threatens two at once."""

from collections.abc import Mapping
from functools import cache

from referee.games.strategie.bots.belief_state import BeliefState
from referee.games.strategie.bots.geometry import squares_of
from referee.games.strategie.bots.threats import ThreatMap
from referee.games.strategie.rules.kinds import ACTIONS, BEATS, CAVALIER, SOLDIER

_TRAP_CHANCE = 0.45
"""The chance that the enemy finds its best trap, and that nothing else comes first."""
_HIDDEN_PREY = 0.6
"""An enemy can only guess at a hidden piece, so the loss of one counts for this share."""
_COVERED = 0.3
"""A trap counts for this share when the hunter must stand where the seat can attack it with profit."""
_LEAST_LOSS = 0.7
"""A fight that is worth less than this is ignored."""


class Traps:
    """The traps that the enemy could set. A hunter is an enemy near a piece that it probably beats."""

    def __init__(self, belief: BeliefState) -> None:
        self._belief = belief
        self._loss = cache(self._find_loss)
        self._reach = cache(belief.geometry.reach)

    def loss(self, threat_map: ThreatMap, reaches: Mapping[int, int]) -> float:
        """What the enemy's best walk is expected to cost. `reaches` says what each piece can attack."""
        hunters = squares_of(self._belief.enemy_mask & threat_map.occupied)
        return _TRAP_CHANCE * max(
            [self._hunt(hunter, threat_map, reaches) for hunter in hunters], default=0.0
        )

    def _hunt(self, hunter: int, threat_map: ThreatMap, reaches: Mapping[int, int]) -> float:
        """The loss from that hunter's best walk."""
        belief, geometry = self._belief, self._belief.geometry
        style = CAVALIER if belief.odds[hunter].get(CAVALIER, 0) > 0.5 else SOLDIER
        occupied = threat_map.occupied & ~(1 << hunter)
        near = geometry.next_to(geometry.walk(hunter, 2 * ACTIONS[style] - 1, occupied))
        prey = {}
        for square in squares_of(near & threat_map.own_mask):
            piece = threat_map.own[square]
            if (
                loss := self._loss(piece.kind, hunter) * (1 if piece.revealed else _HIDDEN_PREY)
            ) > _LEAST_LOSS:
                prey[square] = loss
        if not prey:
            return 0.0
        covered = 0
        for square, reach in reaches.items():
            if reach and belief.gain(threat_map.own[square].kind, hunter) > _LEAST_LOSS:
                covered |= reach
        worst = 0.0
        for stand in squares_of(geometry.walk(hunter, ACTIONS[style], occupied)):
            reach = self._reach(stand, style, occupied)
            losses = [0.0, 0.0]
            for square, loss in prey.items():
                if reach >> square & 1:
                    escapes = geometry.walk(
                        square, ACTIONS[threat_map.own[square].kind], occupied | 1 << stand
                    )
                    # The seat saves its best piece. One that cannot flee is listed twice, so it is lost.
                    losses += [loss] if escapes & ~reach else [loss, loss]
            worst = max(worst, sorted(losses)[-2] * (_COVERED if covered >> stand & 1 else 1))
        return worst

    def _find_loss(self, kind: str, hunter: int) -> float:
        """What such a piece would lose on average to that enemy, which attacks only if it is the stronger."""
        belief = self._belief
        chance = sum([c for other, c in belief.odds[hunter].items() if kind in BEATS.get(other, ())])
        return -chance * belief.worth[belief.setup.seat][kind]
