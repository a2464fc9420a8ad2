"""What the seat's pieces may win later: the fights worth walking to, and the attacks that they threaten."""

from collections.abc import Mapping
from functools import cache

from referee.games.strategie.expert.ground import mask_of, squares_of
from referee.games.strategie.expert.situation import Situation
from referee.games.strategie.expert.threats import Layout
from referee.games.strategie.rules.kinds import ACTIONS, BEATS, CAVALIER, FLAG, MINE, SOLDIER, TAKERS

_PULL, _FADE = 0.5, 0.85
"""A fight some steps away counts for this share of its gain, which fades with each step."""
_MOST_GAIN = 14.0
_TOO_FAST = 0.3
"""The share that is counted of a cavalier, which can outrun whatever beats it."""
_FIRST_THREAT, _SECOND_THREAT, _TRAPPED = 0.12, 0.35, 0.4
"""The shares that are counted of threats. The enemy can answer the first, unless its piece is trapped."""
_FLAG_HUNT = 0.6
_KNOWING = 0.35
"""What it is worth to each piece to know where an enemy is that beats it."""


class Prospects:
    """Puts a value on where the seat's pieces stand, for the attacks that this prepares."""

    def __init__(self, situation: Situation) -> None:
        self._situation = situation
        self._walls = mask_of(s for s, odds in situation.odds.items() if odds.get(MINE) == 1.0)
        self._walls |= situation.flag and 1 << situation.flag
        self.pull = cache(self._pull)
        self.discovery = cache(self._discovery)
        self._targets = cache(self._find_targets)

    def away(self, square: int) -> Mapping[int, int]:
        """The steps from everywhere to that square, round the pieces that will not make way."""
        return self._situation.ground.distances(1 << square, self._walls)

    def initiative(self, layout: Layout, reaches: Mapping[int, int]) -> float:
        """What the attacks are worth that the seat could make in its next turn."""
        situation = self._situation
        gains: dict[int, float] = {}
        covered: dict[int, int] = {}
        for square, reach in reaches.items():
            for target in squares_of(reach & situation.enemy_mask & layout.occupied):
                gain = min(situation.gain(layout.own[square].kind, target), _MOST_GAIN)
                if gain > 0:
                    gains[target] = max(gains.get(target, 0.0), gain)
                    covered[target] = covered.get(target, 0) | reach
        if not gains:
            return 0.0
        first, *others = sorted(gains, key=gains.__getitem__, reverse=True)
        odds = situation.odds[first]
        steps = ACTIONS[max(odds, key=odds.__getitem__)]
        can_flee = situation.ground.walk(first, steps, layout.occupied) & ~covered[first]
        value = gains[first] * (_FIRST_THREAT if can_flee else _TRAPPED)
        return value + (_SECOND_THREAT * gains[others[0]] if others else 0.0)

    def _discovery(self, scout: int, square: int, kind: str) -> float:
        """What it is worth to learn where such a piece is, by sacrificing that scout on that square."""
        situation = self._situation
        cells = situation.ground.board.cells
        suspects = {
            enemy: situation.odds[enemy][kind]
            for enemy in situation.enemies
            if kind in situation.odds[enemy]
            and not situation.pieces[enemy].revealed
            and cells[enemy].camp == cells[square].camp
        }
        if not suspects:
            return 0.0
        if kind != FLAG:
            prey = sum(
                unit.kind in BEATS.get(kind, ()) and unit.kind != SOLDIER for unit in situation.own.values()
            )
            return _KNOWING * prey * (min(sum(suspects.values()), 1) - max(suspects.values()))
        takers = [s for s, unit in situation.own.items() if unit.kind in TAKERS and s != scout]
        prizes = []
        for enemy, chance in suspects.items():
            nearness = max([0.7 ** max(self.away(enemy)[taker] - 2, 0) for taker in takers], default=0.0)
            prizes.append(chance * nearness * situation.worth[situation.owner[enemy]][FLAG])
        # Without the sacrifice, the takers would go for the best guess alone.
        return _FLAG_HUNT * (sum(prizes) - max(prizes)) / max(sum(suspects.values()), 1)

    def _find_targets(self, kind: str) -> list[tuple[float, Mapping[int, int]]]:
        situation, targets = self._situation, []
        for enemy in situation.enemies:
            odds = situation.odds[enemy]
            gain = situation.gain(kind, enemy)
            if kind in TAKERS or odds.get(FLAG, 0) < 0.9:
                gain += situation.daring
            if gain > 0:
                gain = min(gain, _MOST_GAIN) * (_TOO_FAST if odds.get(CAVALIER, 0) > 0.9 else 1)
                targets.append((_PULL * gain, self.away(enemy)))
        return targets

    def _pull(self, kind: str, square: int) -> float:
        """What the best fight that such a piece could walk to is worth from that square."""
        if kind == FLAG:
            return 0.0
        return max([gain * _FADE ** max(away[square], 2) for gain, away in self._targets(kind)], default=0.0)
