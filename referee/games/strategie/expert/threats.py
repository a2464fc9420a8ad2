"""What the enemy's next attack is expected to cost. The enemy too must choose on the odds."""

from collections.abc import Mapping
from functools import cache
from math import exp
from typing import NamedTuple

from referee.games.strategie.expert.ground import mask_of, squares_of
from referee.games.strategie.expert.situation import Situation, Unit
from referee.games.strategie.rules.kinds import (
    ACTIONS,
    BEATS,
    CAVALIER,
    FLAG,
    MINE,
    SCOUT,
    SNIPER,
    SOLDIER,
    TAKERS,
)

_LEAST_CHANCE = 0.01
_MOST_WILL = 0.9
"""The chance that an enemy makes an attack that looks very good to it."""
_HESITATION = 0.3
"""The appeal at which an enemy is half as willing."""
_BAIT = 0.6
"""The share that is counted of what an enemy would lose by a bad guess."""
_FINDS_HIDDEN_FLAG = 0.7
_LATER = 0.15
"""The share that is counted of a threat that the enemy leaves for a later turn."""
_REVENGE = 0.6
"""The share that is counted of striking back at an attacker."""


class Attacker(NamedTuple):
    """An enemy piece, supposing that it attacks as a cavalier, as a sniper, or as all the others do."""

    square: int
    style: str
    kinds: tuple[tuple[str, float], ...]


class Threat(NamedTuple):
    """The attack that one attacker may make. Its losses are already weighted by its chance."""

    appeal: float
    chance: float
    loss: float
    flag_loss: float


class Layout(NamedTuple):
    """Where the pieces would stand after a plan, and what could then be attacked."""

    own: Mapping[int, Unit]
    own_mask: int
    occupied: int
    attackers: tuple[tuple[int, int, Threat | None], ...]
    """Each attacker's number, the squares that it can attack, and its threat."""


def willingness(appeal: float) -> float:
    """The chance that an enemy makes an attack from which it expects so much."""
    return _MOST_WILL / (1 + exp(min(2 * (_HESITATION - appeal), 30)))


class Threats:
    """Makes layouts from one another, and works out again only the threats that a change touches."""

    def __init__(self, situation: Situation) -> None:
        self._situation = situation
        self._reach = situation.ground.reach
        self._attackers: list[Attacker] = []
        for square in situation.enemies:
            styles: dict[str, list[tuple[str, float]]] = {}
            for kind, chance in situation.odds[square].items():
                if kind not in (FLAG, MINE) and chance >= _LEAST_CHANCE:
                    styles.setdefault(kind if kind in (CAVALIER, SNIPER) else SOLDIER, []).append(
                        (kind, chance)
                    )
            self._attackers += [Attacker(square, style, tuple(kinds)) for style, kinds in styles.items()]
        self._threat = cache(self._find_threat)
        self._attack = cache(self._find_attack)
        unknown = tuple((number, -1, None) for number in range(len(self._attackers)))
        own_mask = mask_of(situation.own)
        self.present = self._changed(situation.own, own_mask, situation.occupied, unknown, -1)

    def without(self, layout: Layout, square: int) -> Layout:
        """The layout with a piece taken off, whoever owns it."""
        bit = 1 << square
        attackers = tuple([row for row in layout.attackers if self._attackers[row[0]].square != square])
        own = {other: unit for other, unit in layout.own.items() if other != square}
        return self._changed(own, layout.own_mask & ~bit, layout.occupied & ~bit, attackers, bit)

    def with_unit(self, layout: Layout, square: int, unit: Unit) -> Layout:
        bit = 1 << square
        own = {**layout.own, square: unit}
        return self._changed(own, layout.own_mask | bit, layout.occupied | bit, layout.attackers, bit)

    def loss(self, layout: Layout) -> float:
        return _expected_loss([threat for _, _, threat in layout.attackers if threat])

    def loss_after_revenge(self, layout: Layout, reaches: Mapping[int, int]) -> float:
        """Like `loss`, but an attacker may be struck back at. `reaches` says what each unit can attack."""
        ground, threats = self._situation.ground, []
        for number, reach, threat in layout.attackers:
            if threat:
                origin, style, _ = self._attackers[number]
                stands = ground.walk(origin, ACTIONS[style] - 1, layout.occupied)
                targets = []
                for target in squares_of(reach & layout.own_mask):
                    # An attacker with an action left can step away afterwards.
                    stops = ground.walk(origin, ACTIONS[style] - 2, layout.occupied)
                    beside = ground.next_to(1 << target)
                    ends = stands & beside
                    if style == SNIPER:
                        ends = stands
                    elif stops & beside:
                        ends = ground.walk(origin, 1, layout.occupied) | ends
                    avengers = [
                        layout.own[s].kind for s, r in reaches.items() if s != target and not ends & ~r
                    ]
                    targets.append((layout.own[target], tuple(avengers)))
                threats.append(self._threat(number, tuple(targets)))
        return _expected_loss(threats)

    def _changed(
        self,
        own: Mapping[int, Unit],
        own_mask: int,
        occupied: int,
        attackers: tuple[tuple[int, int, Threat | None], ...],
        changed: int,
    ) -> Layout:
        rows = []
        for row in attackers:
            if row[1] & changed:
                number = row[0]
                origin, style, _ = self._attackers[number]
                reach, threat = self._reach(origin, style, occupied), None
                if targets := reach & own_mask:
                    threat = self._threat(number, tuple([(own[s], ()) for s in squares_of(targets)]))
                row = (number, reach, threat)
            rows.append(row)
        return Layout(own, own_mask, occupied, tuple(rows))

    def _find_threat(self, number: int, targets: tuple[tuple[Unit, tuple[str, ...]], ...]) -> Threat:
        """Each target comes with the kinds that could avenge it."""
        origin, _, kinds = self._attackers[number]
        seat = self._situation.owner[origin]
        appeal = chance = loss = flag_loss = 0.0
        for kind, likelihood in kinds:
            keenest = weights = losses = 0.0
            for unit, avengers in targets:
                will, weight, cost, flag_cost = self._attack(seat, kind, unit, avengers)
                keenest = max(keenest, will)
                weights += weight
                losses += weight * cost
                flag_loss += likelihood * flag_cost
            chance += likelihood * keenest
            appeal += likelihood * keenest * weights
            loss += likelihood * keenest * losses / weights
        return Threat(appeal / chance, chance, loss, flag_loss)

    def _find_attack(
        self, seat: int, kind: str, unit: Unit, avengers: tuple[str, ...]
    ) -> tuple[float, float, float, float]:
        """How willing the enemy is, its weight among targets, the loss, and the expected loss of the flag."""
        situation = self._situation
        worth, appeal = situation.worth[situation.setting.seat], situation.appeal(seat, kind, unit)
        loss = flag_loss = 0.0
        if unit.kind == FLAG and kind in TAKERS:
            flag_loss = -worth[FLAG] * (1 if unit.revealed else _FINDS_HIDDEN_FLAG)
        elif unit.kind == FLAG:
            loss = situation.secret(unit)
        elif unit.kind == MINE:
            loss = -worth[MINE]
            if kind != SCOUT:
                loss -= situation.blast(unit.start) + situation.worth[seat][kind] * (kind != SNIPER)
        else:
            loss = -situation.fight(unit.kind, seat, kind)
            if unit.kind in BEATS[kind] and avengers:
                revenge = max([situation.fight(avenger, seat, kind) for avenger in avengers])
                loss -= _REVENGE * max(revenge, 0)
        if loss < 0:
            loss *= _BAIT
        return willingness(appeal), exp(max(min(appeal, 12), -12)), loss, flag_loss


def _expected_loss(threats: list[Threat]) -> float:
    """The enemy makes only one attack in a turn, and considers the most appealing first."""
    total, undecided = 0.0, 1.0
    for _, chance, loss, flag_loss in sorted(threats, reverse=True):
        total += flag_loss + loss * (undecided + _LATER * (1 - undecided) if loss > 0 else undecided)
        undecided *= 1 - chance
    return total
