"""The expected cost of the enemy's next attack. The enemy cannot see hidden pieces, so it guesses too."""

from collections.abc import Mapping, Sequence
from functools import cache
from math import exp
from typing import NamedTuple

from referee.games.strategie.bots.belief_state import BeliefState, OwnPiece
from referee.games.strategie.bots.geometry import mask_of, squares_of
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
"""A kind that is less likely than this is ignored."""
_MOST_ATTACK_CHANCE = 0.9
"""The chance that an enemy makes an attack that looks very good to it."""
_HALF_CHANCE_GAIN = 0.3
"""The expected gain at which an enemy is half as likely to attack."""
_BAD_GUESS_SHARE = 0.6
"""When an enemy would lose by attacking a hidden piece, this share of its loss is counted."""
_FINDS_HIDDEN_FLAG = 0.7
"""The chance that a taker attacks a hidden flag that is within its reach."""
_LATER_SHARE = 0.15
"""A threat that the enemy leaves for a later turn counts for this share of its loss."""
_RECAPTURE_SHARE = 0.6
"""Taking the attacker afterwards counts for this share of its gain."""


class Attacker(NamedTuple):
    """An enemy piece with one way of attacking. A hidden piece is listed once for each way it may have."""

    square: int
    style: str
    """`CAVALIER`, `SNIPER`, or `SOLDIER` for all the other kinds, which have the same reach."""
    kinds: tuple[tuple[str, float], ...]
    """The kinds of that style that the piece may be, each with its chance."""


class Threat(NamedTuple):
    """The attack that one attacker may make. Its losses are already weighted by its chance."""

    priority: float
    """The enemy is taken to consider its threats in this order, highest first."""
    chance: float
    loss: float
    flag_loss: float


class ThreatMap(NamedTuple):
    """Where the pieces would stand after a plan, and what could then be attacked."""

    own: Mapping[int, OwnPiece]
    own_mask: int
    occupied: int
    attackers: tuple[tuple[int, int, Threat | None], ...]
    """Each attacker's number, the squares that it can attack, and its threat."""


def attack_chance(enemy_gain: float) -> float:
    """The chance that an enemy makes an attack from which it expects to gain that many points."""
    return _MOST_ATTACK_CHANCE / (1 + exp(min(2 * (_HALF_CHANCE_GAIN - enemy_gain), 30)))


class Threats:
    """The threat maps of one decision. Each is made from another, by updating only what changed."""

    def __init__(self, belief: BeliefState, attackers: Sequence[int]) -> None:
        self._belief = belief
        self._reach = belief.geometry.reach
        self._attackers: list[Attacker] = []
        for square in attackers:
            styles: dict[str, list[tuple[str, float]]] = {}
            for kind, chance in belief.odds[square].items():
                if kind not in (FLAG, MINE) and chance >= _LEAST_CHANCE:
                    style = kind if kind in (CAVALIER, SNIPER) else SOLDIER
                    styles.setdefault(style, []).append((kind, chance))
            self._attackers += [Attacker(square, style, tuple(kinds)) for style, kinds in styles.items()]
        self._threat = cache(self._find_threat)
        self._attack = cache(self._find_attack)
        # A mask of -1 holds every square, so each attacker's threat is worked out.
        unknown = tuple((number, -1, None) for number in range(len(self._attackers)))
        own_mask = mask_of(belief.own)
        self.present = self._updated(belief.own, own_mask, belief.occupied, unknown, -1)

    def without(self, threat_map: ThreatMap, square: int) -> ThreatMap:
        """The map with a piece taken off, whoever owns it."""
        bit = 1 << square
        attackers = tuple([row for row in threat_map.attackers if self._attackers[row[0]].square != square])
        own = {other: piece for other, piece in threat_map.own.items() if other != square}
        return self._updated(own, threat_map.own_mask & ~bit, threat_map.occupied & ~bit, attackers, bit)

    def with_piece(self, threat_map: ThreatMap, square: int, piece: OwnPiece) -> ThreatMap:
        bit = 1 << square
        own = {**threat_map.own, square: piece}
        return self._updated(
            own, threat_map.own_mask | bit, threat_map.occupied | bit, threat_map.attackers, bit
        )

    def loss(self, threat_map: ThreatMap) -> float:
        return _expected_loss([threat for _, _, threat in threat_map.attackers if threat])

    def loss_after_recapture(self, threat_map: ThreatMap, reaches: Mapping[int, int]) -> float:
        """Like `loss`, but an attacker may be struck back at. `reaches` says what each piece can attack."""
        threats = []
        for number, reach, threat in threat_map.attackers:
            if not threat:
                continue
            targets = []
            for target in squares_of(reach & threat_map.own_mask):
                ends = self._squares_after_attack(self._attackers[number], target, threat_map.occupied)
                defenders = [
                    threat_map.own[square].kind
                    for square, covered in reaches.items()
                    if square != target and not ends & ~covered
                ]
                targets.append((threat_map.own[target], tuple(defenders)))
            threats.append(self._threat(number, tuple(targets)))
        return _expected_loss(threats)

    def _squares_after_attack(self, attacker: Attacker, target: int, occupied: int) -> int:
        """The squares on which the attacker may end its turn. A defender must cover them all to recapture."""
        geometry, actions = self._belief.geometry, ACTIONS[attacker.style]
        attacks_from = geometry.walk(attacker.square, actions - 1, occupied)
        if attacker.style == SNIPER:
            return attacks_from
        beside_target = geometry.next_to(1 << target)
        ends = attacks_from & beside_target
        has_action_left = geometry.walk(attacker.square, actions - 2, occupied) & beside_target
        if has_action_left:  # so it can step away afterwards
            ends |= geometry.walk(attacker.square, 1, occupied)
        return ends

    def _updated(
        self,
        own: Mapping[int, OwnPiece],
        own_mask: int,
        occupied: int,
        attackers: tuple[tuple[int, int, Threat | None], ...],
        changed: int,
    ) -> ThreatMap:
        """A new map, with the threats worked out again for the attackers that reach a `changed` square."""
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
        return ThreatMap(own, own_mask, occupied, tuple(rows))

    def _find_threat(self, number: int, targets: tuple[tuple[OwnPiece, tuple[str, ...]], ...]) -> Threat:
        """The threat of one attacker. Each target comes with the kinds that could recapture on its behalf."""
        origin, _, kinds = self._attackers[number]
        seat = self._belief.owner[origin]
        priority = chance = loss = flag_loss = 0.0
        for kind, likelihood in kinds:
            best_chance = weights = losses = 0.0
            for piece, defenders in targets:
                chance_of_attack, weight, cost, flag_cost = self._attack(seat, kind, piece, defenders)
                best_chance = max(best_chance, chance_of_attack)
                weights += weight
                losses += weight * cost
                flag_loss += likelihood * flag_cost
            chance += likelihood * best_chance
            priority += likelihood * best_chance * weights
            loss += likelihood * best_chance * losses / weights
        return Threat(priority / chance, chance, loss, flag_loss)

    def _find_attack(
        self, seat: int, kind: str, piece: OwnPiece, defenders: tuple[str, ...]
    ) -> tuple[float, float, float, float]:
        """One attack's chance, its weight among the attacker's targets, its loss and its flag loss."""
        belief = self._belief
        worth, enemy_gain = belief.worth[belief.setup.seat], belief.enemy_gain(seat, kind, piece)
        loss = flag_loss = 0.0
        if piece.kind == FLAG and kind in TAKERS:
            flag_loss = -worth[FLAG] * (1 if piece.revealed else _FINDS_HIDDEN_FLAG)
        elif piece.kind == FLAG:
            loss = belief.reveal_cost(piece)
        elif piece.kind == MINE:
            loss = -worth[MINE]
            if kind != SCOUT:
                loss -= belief.blast(piece.start) + belief.worth[seat][kind] * (kind != SNIPER)
        else:
            loss = -belief.fight(piece.kind, seat, kind)
            if piece.kind in BEATS[kind] and defenders:
                recapture = max([belief.fight(defender, seat, kind) for defender in defenders])
                loss -= _RECAPTURE_SHARE * max(recapture, 0)
        if loss < 0:
            loss *= _BAD_GUESS_SHARE
        return attack_chance(enemy_gain), exp(max(min(enemy_gain, 12), -12)), loss, flag_loss


def _expected_loss(threats: list[Threat]) -> float:
    """The total of the threats. The enemy makes one attack in a turn, and considers its best first."""
    total, undecided = 0.0, 1.0
    for _, chance, loss, flag_loss in sorted(threats, reverse=True):
        total += flag_loss + loss * (undecided + _LATER_SHARE * (1 - undecided) if loss > 0 else undecided)
        undecided *= 1 - chance
    return total
