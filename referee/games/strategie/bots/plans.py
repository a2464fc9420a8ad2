"""The plans for a turn, and the evaluation that gives each its value in points of material."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from referee.games.strategie.bots.belief_state import BeliefState
from referee.games.strategie.bots.flag_safety import FlagDanger, allied_flag_dangers
from referee.games.strategie.bots.geometry import squares_of
from referee.games.strategie.bots.opportunities import Opportunities
from referee.games.strategie.bots.threats import ThreatMap, Threats
from referee.games.strategie.bots.traps import Traps
from referee.games.strategie.rules.board import NAME, SQUARE, nine_squares
from referee.games.strategie.rules.kinds import ACTIONS, BEATS, FLAG, MINE, SCOUT, SNIPER, TAKERS
from referee.games.strategie.rules.position import END

_FLAG_STEP = 0.5
"""The cost of moving the flag, which uses a turn and draws attention."""
_FLAG_BY_MINE = 10.0
"""The cost of each mine whose blast would reach the flag."""
_NOWHERE = 0
"""Stands for no square. No board has a square with this number."""

Outcomes = tuple[tuple[float, ThreatMap], ...]
"""The positions that a plan may lead to, each with its chance."""


class Plan(NamedTuple):
    """A walk and the action that ends it. The moves after an attack are planned once its result is known."""

    value: float
    path: tuple[int, ...]
    action: str
    outcomes: Outcomes
    progress: float = 0.0
    """The part of the value that comes from getting nearer to a fight."""

    @property
    def moves(self) -> list[str]:
        return [*(f"{NAME[here]}-{NAME[there]}" for here, there in pairwise(self.path)), self.action]


class Planner:
    """The plans of one decision, with their values. A plan that changes nothing is worth zero."""

    def __init__(self, belief: BeliefState, attackers: Sequence[int]) -> None:
        """`attackers` are the squares of the enemies whose replies count against a plan."""
        self._belief, self._geometry, self._attackers = belief, belief.geometry, attackers
        self._threats = Threats(belief, attackers)
        self._opportunities = Opportunities(belief)
        self._traps = Traps(belief)
        self._allied_flags = allied_flag_dangers(belief, attackers)
        own_flag = [FlagDanger(belief, belief.flag, attackers)] if belief.flag else []
        self._flags = own_flag + self._allied_flags
        self._present_danger = self._danger(self._threats.present, _NOWHERE, _NOWHERE, _NOWHERE)
        self._flag_ends_match = belief.setup.options.mode.name not in ("teams", "survivor")
        # These are cached, since many plans ask the same question.
        self._map_without = cache(self._find_map_without)
        self._safety = cache(self._value_safety)
        self._attack = cache(self._value_attack)

    def plans(self, origin: int, first_step: int = 0) -> Iterator[Plan]:
        """The plans of the piece on `origin`, or only those that begin with a step to `first_step`."""
        belief, view = self._belief, self._belief.view
        piece = belief.own[origin]
        actions = ACTIONS[piece.kind] - view.actions
        if actions <= 0:
            return
        barred = belief.occupied
        if view.acting and not view.attacked:
            barred |= 1 << SQUARE[view.origin]
        start = (origin,) if first_step else ()
        for rest in self._geometry.paths(first_step or origin, actions - len(start), barred).values():
            path = start + rest
            steps = len(path) - 1
            if steps or view.acting:
                yield self._stop(origin, path)
            if steps < actions and not view.attacked and piece.kind != FLAG:
                yield from self._actions(origin, path, actions - steps - 1)

    def plans_in_place(self, origin: int) -> Iterator[Plan]:
        """The plans of the piece on `origin` that begin with no step."""
        view, kind = self._belief.view, self._belief.own[origin].kind
        if view.acting:
            yield self._stop(origin, (origin,))
        if kind not in (FLAG, MINE) and not view.attacked:
            yield from self._actions(origin, (origin,), ACTIONS[kind] - view.actions - 1)

    def next_turn_value(self, plan: Plan) -> float:
        """What one more turn adds to a plan's value: recaptures and new threats, less the enemy's traps."""
        threats, reach = self._threats, self._geometry.reach
        change = 0.0
        for chance, after in plan.outcomes:
            reaches = {square: reach(square, own.kind, after.occupied) for square, own in after.own.items()}
            recaptured = threats.loss(after) - threats.loss_after_recapture(after, reaches)
            initiative = self._opportunities.initiative(after, reaches)
            change += chance * (recaptured + initiative - self._traps.loss(after, reaches))
        return change

    def _stop(self, origin: int, path: tuple[int, ...]) -> Plan:
        """The plan that walks along `path` and ends the turn."""
        belief, square = self._belief, path[-1]
        piece = belief.own[origin]
        steps = len(path) - 1 + belief.view.actions
        revealed = piece.revealed or steps > 2  # only a cavalier can take a third step
        value, threat_map = self._safety(origin, square, revealed, _NOWHERE)
        if revealed:
            value -= belief.reveal_cost(piece)
        attraction = self._opportunities.attraction
        progress = attraction(piece.kind, square) - attraction(piece.kind, origin)
        return Plan(value + progress, path, END, ((1.0, threat_map),), progress)

    def _actions(self, origin: int, path: tuple[int, ...], steps_left: int) -> Iterator[Plan]:
        """The plans that follow `path` with an attack, a shot at a friendly mine, or a sacrifice."""
        belief, square = self._belief, path[-1]
        kind, others = belief.own[origin].kind, belief.occupied & ~(1 << origin)
        for target in squares_of(self._geometry.targets(square, kind, others) & others):
            if belief.enemy_mask >> target & 1:
                value, outcomes = self._attack(origin, square, target, steps_left)
            elif kind == SNIPER and belief.pieces[target].kind == MINE:
                value, outcomes = self._shoot_mine(origin, square, target)
            else:
                continue
            yield Plan(value, path, f"{NAME[square]}x{NAME[target]}", outcomes)
        cells = self._geometry.board.cells
        if kind == SCOUT and cells[square].camp:
            value, threat_map = self._safety(origin, _NOWHERE, True, _NOWHERE)
            value += belief.worth[belief.setup.seat][SCOUT]
            for named in belief.setup.options.mode.armies[0].kinds:
                # A step before a sacrifice matters only if it leads into another camp.
                place = origin if cells[origin].camp == cells[square].camp else square
                learnt = self._opportunities.sacrifice_value(origin, place, named)
                yield Plan(value + learnt, path, f"{NAME[square]}?{named}", ((1.0, threat_map),))

    def _value_attack(self, origin: int, square: int, target: int, steps_left: int) -> tuple[float, Outcomes]:
        """The value of walking from `origin` to `square` and attacking `target`, over all its results."""
        belief = self._belief
        piece, odds = belief.own[origin], belief.odds[target]
        kind, flag, mine = piece.kind, odds.get(FLAG, 0.0), odds.get(MINE, 0.0)
        wins = sum([chance for other, chance in odds.items() if other in BEATS[kind]])
        wins += flag * (kind in TAKERS) + mine * (kind in (SCOUT, SNIPER))
        both_die = odds.get(kind, 0.0) + mine * (kind not in (SCOUT, SNIPER))
        both_live = flag * (kind not in TAKERS)
        value = belief.gain(kind, target) + belief.attack_bonus * (1 - both_live)
        value -= belief.reveal_cost(piece) * (wins + both_live)
        if mine and kind != SCOUT:
            value += mine * belief.blast(target, origin)
            if kind == SNIPER and square in nine_squares(target):
                value += mine * belief.worth[belief.setup.seat][SNIPER]
        advances = belief.setup.options.winner_advances and target in self._geometry.around[square]
        outcomes = []
        # Each result has a chance, the square where the attacker then stands, and the enemy that is removed.
        for chance, stand, removed in (
            (wins, target if advances else square, target),
            (both_live, square, _NOWHERE),
            (both_die, _NOWHERE, target),
            (1 - wins - both_live - both_die, _NOWHERE, _NOWHERE),
        ):
            if chance > 1e-6:
                after, threat_map = self._best_retreat(origin, stand, steps_left, removed)
                # Nothing that the enemy threatens matters once the match is won.
                flag_wins = stand and removed and kind in TAKERS and self._flag_ends_match
                ends = flag if flag_wins else 0.0
                value += (chance - ends) * after + ends * self._present_danger
                outcomes.append((chance, threat_map))
        return value, tuple(outcomes)

    def _shoot_mine(self, origin: int, square: int, mine: int) -> tuple[float, Outcomes]:
        belief, caught = self._belief, nine_squares(mine)
        worth = belief.worth[belief.setup.seat]
        value = worth[MINE] + belief.blast(mine, origin)
        value += worth[SNIPER] if square in caught else -belief.reveal_cost(belief.own[origin])
        after, threat_map = self._safety(origin, _NOWHERE if square in caught else square, True, _NOWHERE)
        return value + after, ((1.0, threat_map),)

    def _best_retreat(self, origin: int, square: int, steps: int, removed: int) -> tuple[float, ThreatMap]:
        """The safety of the best square that an attacker on `square` can reach with its remaining steps."""
        if square == _NOWHERE:
            return self._safety(origin, _NOWHERE, True, removed)
        squares = squares_of(self._geometry.walk(square, steps, self._map_without(origin, removed).occupied))
        return max([self._safety(origin, to, True, removed) for to in squares], key=lambda found: found[0])

    def _find_map_without(self, origin: int, removed: int) -> ThreatMap:
        """The threat map without the piece that moves, and without the enemy that it removes."""
        if removed:
            return self._threats.without(self._map_without(origin, _NOWHERE), removed)
        return self._threats.without(self._threats.present, origin)

    def _value_safety(self, origin: int, square: int, reveal: bool, removed: int) -> tuple[float, ThreatMap]:
        """How much safer the seat is with the piece from `origin` on `square`, and without `removed`."""
        piece, threat_map = self._belief.own[origin], self._map_without(origin, removed)
        if square != _NOWHERE:
            moved = piece._replace(revealed=True) if reveal else piece
            threat_map = self._threats.with_piece(threat_map, square, moved)
        if piece.kind == FLAG:
            danger = self._danger_after_flag_step(threat_map, origin, square)
        else:
            danger = self._danger(threat_map, origin, square, removed)
        return self._present_danger - danger, threat_map

    def _danger(self, threat_map: ThreatMap, origin: int, square: int, removed: int) -> float:
        to_flags = sum([flag.cost(origin, square, removed) for flag in self._flags])
        return self._threats.loss(threat_map) + to_flags

    def _danger_after_flag_step(self, threat_map: ThreatMap, origin: int, square: int) -> float:
        to_own_flag = FlagDanger(self._belief, square, self._attackers).cost(origin)
        to_allied_flags = sum(flag.cost() for flag in self._allied_flags)
        danger = self._threats.loss(threat_map) + _FLAG_STEP
        danger += to_own_flag + to_allied_flags
        return danger + _FLAG_BY_MINE * (self._mines_around(square) - self._mines_around(origin))

    def _mines_around(self, square: int) -> float:
        """The expected number of mines whose blast would reach that square."""
        return sum([self._belief.odds.get(near, {}).get(MINE, 0.0) for near in nine_squares(square)])
