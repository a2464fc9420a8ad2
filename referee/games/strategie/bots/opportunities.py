"""What the seat's pieces may win later: the fights worth walking to, and the attacks that they threaten."""

from collections.abc import Mapping
from functools import cache

from referee.games.strategie.bots.belief_state import BeliefState
from referee.games.strategie.bots.geometry import mask_of, squares_of
from referee.games.strategie.bots.threats import ThreatMap
from referee.games.strategie.rules.kinds import ACTIONS, BEATS, CAVALIER, FLAG, MINE, SOLDIER, TAKERS

_ATTRACTION, _FADE = 0.5, 0.85
"""A fight some steps away counts for this share of its gain, which fades with each step."""
_MOST_GAIN = 14.0
"""No future fight counts for more than this, not even an attack on a flag."""
_TOO_FAST = 0.3
"""A cavalier can outrun whatever beats it, so chasing one counts for only this share."""
_FIRST_THREAT, _SECOND_THREAT, _TRAPPED = 0.12, 0.35, 0.4
"""The share of its gain that a threat counts for. The enemy can answer the first, unless it is trapped."""
_FLAG_HUNT = 0.6
"""The chance that a taker goes on to take a flag that a sacrifice has revealed."""
_KNOWING = 0.35
"""What it is worth to each piece to know where an enemy is that beats it."""


class Opportunities:
    """The value of where the seat's pieces stand, for the attacks that they could make from there."""

    def __init__(self, belief: BeliefState) -> None:
        self._belief = belief
        self._walls = mask_of(s for s, odds in belief.odds.items() if odds.get(MINE) == 1.0)
        if belief.flag:
            self._walls |= 1 << belief.flag
        self.attraction = cache(self._attraction)
        self.sacrifice_value = cache(self._sacrifice_value)
        self._targets = cache(self._find_targets)

    def _steps_to(self, square: int) -> Mapping[int, int]:
        """The steps from each square to that one, going round known mines and the seat's own flag."""
        return self._belief.geometry.distances(1 << square, self._walls)

    def initiative(self, threat_map: ThreatMap, reaches: Mapping[int, int]) -> float:
        """What the attacks are worth that the seat could make in its next turn."""
        belief = self._belief
        gains: dict[int, float] = {}
        covered: dict[int, int] = {}
        for square, reach in reaches.items():
            for target in squares_of(reach & belief.enemy_mask & threat_map.occupied):
                gain = min(belief.gain(threat_map.own[square].kind, target), _MOST_GAIN)
                if gain > 0:
                    gains[target] = max(gains.get(target, 0.0), gain)
                    covered[target] = covered.get(target, 0) | reach
        if not gains:
            return 0.0
        first, *others = sorted(gains, key=gains.__getitem__, reverse=True)
        odds = belief.odds[first]
        steps = ACTIONS[max(odds, key=odds.__getitem__)]
        can_flee = belief.geometry.walk(first, steps, threat_map.occupied) & ~covered[first]
        value = gains[first] * (_FIRST_THREAT if can_flee else _TRAPPED)
        return value + (_SECOND_THREAT * gains[others[0]] if others else 0.0)

    def _sacrifice_value(self, scout: int, square: int, kind: str) -> float:
        """What it is worth to learn where such a piece is, by sacrificing that scout on that square."""
        belief = self._belief
        cells = belief.geometry.board.cells
        suspects = {
            enemy: belief.odds[enemy][kind]
            for enemy in belief.enemies
            if kind in belief.odds[enemy]
            and not belief.pieces[enemy].revealed
            and cells[enemy].camp == cells[square].camp
        }
        if not suspects:
            return 0.0
        if kind != FLAG:
            prey = sum(
                piece.kind in BEATS.get(kind, ()) and piece.kind != SOLDIER for piece in belief.own.values()
            )
            return _KNOWING * prey * (min(sum(suspects.values()), 1) - max(suspects.values()))
        takers = [s for s, piece in belief.own.items() if piece.kind in TAKERS and s != scout]
        prizes = []
        for enemy, chance in suspects.items():
            nearness = max([0.7 ** max(self._steps_to(enemy)[taker] - 2, 0) for taker in takers], default=0.0)
            prizes.append(chance * nearness * belief.worth[belief.owner[enemy]][FLAG])
        # Without the sacrifice, the takers would go for the best guess alone.
        return _FLAG_HUNT * (sum(prizes) - max(prizes)) / max(sum(suspects.values()), 1)

    def _find_targets(self, kind: str) -> list[tuple[float, Mapping[int, int]]]:
        """For each enemy that this kind should attack, the gain and its distance from each square."""
        belief, targets = self._belief, []
        for enemy in belief.enemies:
            odds = belief.odds[enemy]
            gain = belief.gain(kind, enemy)
            if kind in TAKERS or odds.get(FLAG, 0) < 0.9:
                gain += belief.attack_bonus
            if gain > 0:
                gain = min(gain, _MOST_GAIN) * (_TOO_FAST if odds.get(CAVALIER, 0) > 0.9 else 1)
                targets.append((_ATTRACTION * gain, self._steps_to(enemy)))
        return targets

    def _attraction(self, kind: str, square: int) -> float:
        """What the best fight that such a piece could walk to is worth from that square."""
        if kind == FLAG:
            return 0.0
        return max([gain * _FADE ** max(away[square], 2) for gain, away in self._targets(kind)], default=0.0)
