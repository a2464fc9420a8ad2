"""A Stratégie position as odds: what each enemy may be, what it threatens, and where it pays to go."""

from collections import Counter
from collections.abc import Sequence
from functools import cache

from referee.bots.search.terrain import Terrain
from referee.sdk import MatchStart, StrategieState

_WORTH = {"soldier": 2.0, "mine": 1.0, "scout": 3.0, "cavalier": 3.5, "sniper": 3.0, "spy": 4.0}
_WORTH |= {"lieutenant": 4.5} | {f"general{rank}": 5.0 + rank for rank in range(1, 6)}
_OWN_FLAG = 60.0
_ENEMY_FLAG = 30.0
_TAKERS = frozenset({"soldier", "sniper", "spy", "scout"})
_LAST_TAKERS = 8.0
"""Shared among a side's takers, without which it cannot win."""
_CURIOSITY = 0.4
_IMPATIENCE = 4.0
"""What an attack gains, besides, when the match is about to be drawn."""
_FADE = 0.87
_PULL = 0.6
_CAUTION = 0.7
_AMBUSH = 0.3
_DEFENCE = 6.0
_GUARD = 1.0
_RAID = 1.0


class Outlook:
    def __init__(self, match: MatchStart, terrain: Terrain, worlds: Sequence[StrategieState]) -> None:
        self._terrain = terrain
        self._seat = match.seat
        self.pieces = pieces = worlds[0].pieces
        self.own = {square: piece for square, piece in pieces.items() if piece.seat == match.seat}
        self.flag = next((square for square, piece in self.own.items() if piece.kind == "flag"), "")
        self.odds: dict[str, dict[str, float]] = {}
        for square, piece in pieces.items():
            if piece.seat in terrain.enemies:
                counts = Counter([world.pieces[square].kind for world in worlds])
                self.odds[square] = {kind: count / len(worlds) for kind, count in counts.items()}
        takers = Counter[int]()
        for world in worlds[:8]:
            takers.update(piece.seat for piece in world.pieces.values() if piece.kind in _TAKERS)
        self._taker_worth = {seat: _LAST_TAKERS * len(worlds[:8]) / count for seat, count in takers.items()}
        quiet = 1 - worlds[0].turns_to_draw / (match.options.strategie.quiet_turns * match.seats)
        self._daring = _IMPATIENCE * max(quiet, 0)
        self._walls = frozenset(
            square for square, piece in self.own.items() if piece.kind in ("flag", "mine")
        )
        self._threats: dict[str, list[tuple[str, str, float]]] = {}
        for enemy, odds in self.odds.items():
            near = terrain.reach(enemy, "soldier", pieces)
            for kind, chance in odds.items():
                special = kind in ("cavalier", "sniper", "flag", "mine")
                for square in terrain.reach(enemy, kind, pieces) if special else near:
                    self._threats.setdefault(square, []).append((enemy, kind, chance))
        self.gain = cache(self._gain)
        self.pull = cache(self._pull)
        self._targets = cache(self._find_targets)
        self._exposure = cache(self._find_exposure)

    def worth(self, seat: int, kind: str) -> float:
        if kind == "flag":
            return _ENEMY_FLAG if seat in self._terrain.enemies else _OWN_FLAG
        return _WORTH[kind] + (self._taker_worth.get(seat, _LAST_TAKERS) if kind in _TAKERS else 0)

    def fight(self, kind: str, seat: int, other: str) -> float:
        """What this seat gains when its piece meets that seat's."""
        beats = self._terrain.beats
        if other in beats[kind]:
            return self.worth(seat, other)
        if other == "flag" or (kind == "flag" and kind not in beats[other]):
            return 0.0
        return (self.worth(seat, other) if other in (kind, "mine") else 0) - self.worth(self._seat, kind)

    def spur(self, target: str) -> float:
        """What an attack is worth beyond the pieces that it removes."""
        piece = self.pieces[target]
        return (
            0 if piece.revealed and piece.kind == "flag" else self._daring + _CURIOSITY * (not piece.revealed)
        )

    def danger(self, kind: str, revealed: bool, square: str, gone: str = "") -> float:
        """What a piece may expect to lose there before its next turn, the enemy on `gone` aside."""
        losses = [loss for enemy, loss in self._exposure(kind, revealed, square) if enemy != gone]
        if not losses:
            return 0.0
        worst = max(losses)
        return worst * _CAUTION / (1 + self._daring * (kind != "flag")) if worst > 0 else worst * _AMBUSH

    def _find_exposure(self, kind: str, revealed: bool, square: str) -> list[tuple[str, float]]:
        losses: dict[str, float] = {}
        for enemy, other, chance in self._threats.get(square, ()):
            loss = -self.fight(kind, self.pieces[enemy].seat, other)
            if loss > 0 or not revealed:  # nobody attacks a piece that it knows to be stronger
                losses[enemy] = losses.get(enemy, 0) + chance * loss
        return list(losses.items())

    def _gain(self, kind: str, target: str) -> float:
        seat = self.pieces[target].seat
        fights = [chance * self.fight(kind, seat, other) for other, chance in self.odds[target].items()]
        return sum(fights) + self.spur(target)

    def _find_targets(self, kind: str) -> list[tuple[float, dict[str, int]]]:
        """The enemies worth going for, with the way to each. Those near the flag are worth more."""
        targets = []
        for enemy, odds in self.odds.items():
            gain, away = self.gain(kind, enemy), self._terrain.distances([enemy], self._walls)
            if self.flag:
                stopped = sum(c for k, c in odds.items() if k in self._terrain.beats[kind] or k == kind)
                gain += _DEFENCE * stopped * _FADE ** (2 * away[self.flag])
            if gain > 0:
                targets.append((gain, away))
        return targets

    def _pull(self, kind: str, square: str) -> float:
        if kind == "flag":
            return 0.0
        pull = _PULL * max([gain * _FADE ** away[square] for gain, away in self._targets(kind)], default=0)
        if self.flag and square in self._terrain.around[self.flag]:
            pull += _GUARD / (1 + self._daring)
        return pull
