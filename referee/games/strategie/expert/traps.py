"""The danger that lies two enemy turns ahead: a walk that corners a piece, or threatens two at once."""

from collections.abc import Mapping
from functools import cache

from referee.games.strategie.expert.ground import squares_of
from referee.games.strategie.expert.situation import Situation
from referee.games.strategie.expert.threats import Layout
from referee.games.strategie.rules.kinds import ACTIONS, BEATS, CAVALIER, SOLDIER

_SPRUNG = 0.45
"""The chance that the enemy finds its best trap, and that nothing else comes first."""
_HIDDEN_PREY = 0.6
"""The share that is counted for a hidden piece, which an enemy can only hunt on a guess."""
_COVERED = 0.3
"""The share that is counted when the hunter must stand where the seat can attack it with profit."""
_LEAST_LOSS = 0.7


class Traps:
    """Tries the walks of each enemy that is near a piece that it probably beats."""

    def __init__(self, situation: Situation) -> None:
        self._situation = situation
        self._loss = cache(self._find_loss)
        self._reach = cache(situation.ground.reach)

    def loss(self, layout: Layout, reaches: Mapping[int, int]) -> float:
        """What the enemy's best walk is expected to cost. `reaches` says what each unit can attack."""
        hunters = squares_of(self._situation.enemy_mask & layout.occupied)
        return _SPRUNG * max([self._hunt(hunter, layout, reaches) for hunter in hunters], default=0.0)

    def _hunt(self, hunter: int, layout: Layout, reaches: Mapping[int, int]) -> float:
        situation, ground = self._situation, self._situation.ground
        style = CAVALIER if situation.odds[hunter].get(CAVALIER, 0) > 0.5 else SOLDIER
        occupied = layout.occupied & ~(1 << hunter)
        near = ground.next_to(ground.walk(hunter, 2 * ACTIONS[style] - 1, occupied))
        prey = {}
        for square in squares_of(near & layout.own_mask):
            unit = layout.own[square]
            if (loss := self._loss(unit.kind, hunter) * (1 if unit.revealed else _HIDDEN_PREY)) > _LEAST_LOSS:
                prey[square] = loss
        if not prey:
            return 0.0
        covered = 0
        for square, reach in reaches.items():
            if reach and situation.gain(layout.own[square].kind, hunter) > _LEAST_LOSS:
                covered |= reach
        worst = 0.0
        for stand in squares_of(ground.walk(hunter, ACTIONS[style], occupied)):
            reach = self._reach(stand, style, occupied)
            losses = [0.0, 0.0]
            for square, loss in prey.items():
                if reach >> square & 1:
                    flights = ground.walk(square, ACTIONS[layout.own[square].kind], occupied | 1 << stand)
                    # The seat saves its dearest piece. One that cannot flee is listed twice, so it is lost.
                    losses += [loss] if flights & ~reach else [loss, loss]
            worst = max(worst, sorted(losses)[-2] * (_COVERED if covered >> stand & 1 else 1))
        return worst

    def _find_loss(self, kind: str, hunter: int) -> float:
        """What such a piece would lose on average to that enemy, which attacks only if it is the stronger."""
        situation = self._situation
        chance = sum([c for other, c in situation.odds[hunter].items() if kind in BEATS.get(other, ())])
        return -chance * situation.worth[situation.setting.seat][kind]
