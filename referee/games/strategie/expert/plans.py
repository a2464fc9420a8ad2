"""The ways to play a turn, each with its value in points of material."""

from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from referee.games.strategie.expert.ground import squares_of
from referee.games.strategie.expert.prospects import Prospects
from referee.games.strategie.expert.siege import Siege, allied_sieges
from referee.games.strategie.expert.situation import Situation
from referee.games.strategie.expert.threats import Layout, Threats
from referee.games.strategie.expert.traps import Traps
from referee.games.strategie.rules.board import NAME, SQUARE, nine_squares
from referee.games.strategie.rules.kinds import ACTIONS, BEATS, FLAG, MINE, SCOUT, SNIPER, TAKERS
from referee.games.strategie.rules.position import END

_FLAG_STEP = 0.5
"""The cost of moving the flag, which uses a turn and draws attention."""
_FLAG_BY_MINE = 10.0

Outcomes = tuple[tuple[float, Layout], ...]


class Plan(NamedTuple):
    """A walk and the action that ends it. What follows an attack waits for that attack's outcome."""

    value: float
    way: tuple[int, ...]
    action: str
    outcomes: Outcomes
    """The layouts that it may lead to, each with its chance."""
    progress: float = 0.0
    """The part of the value that comes from getting nearer to a fight."""

    @property
    def moves(self) -> list[str]:
        return [*(f"{NAME[here]}-{NAME[there]}" for here, there in pairwise(self.way)), self.action]


class Planner:
    """Lists and values the plans of one decision. A plan that changes nothing is worth zero."""

    def __init__(self, situation: Situation) -> None:
        self._situation, self._ground = situation, situation.ground
        self._threats, self._prospects = Threats(situation), Prospects(situation)
        self._traps = Traps(situation)
        self._allied = allied_sieges(situation)
        self._sieges = [Siege(situation, situation.flag), *self._allied] if situation.flag else self._allied
        self._present_cost = self._cost(self._threats.present, 0, 0, 0)
        self._flag_decides = situation.setting.options.mode.name not in ("teams", "survivor")
        # Many plans share these.
        self._lifted = cache(self._lift)
        self._standing = cache(self._stand)
        self._attacking = cache(self._attack)

    def plans(self, origin: int, first_step: int = 0) -> Iterator[Plan]:
        """The plans of the unit on `origin`, or only those that begin with a step to `first_step`."""
        situation, view = self._situation, self._situation.view
        unit = situation.own[origin]
        actions = ACTIONS[unit.kind] - view.actions
        if actions <= 0:
            return
        barred = situation.occupied
        if view.acting and not view.attacked:
            barred |= 1 << SQUARE[view.origin]
        lead = (origin,) if first_step else ()
        for rest in self._ground.ways(first_step or origin, actions - len(lead), barred).values():
            way = lead + rest
            steps = len(way) - 1
            if steps or view.acting:
                yield self._stop(origin, way)
            if steps < actions and not view.attacked and unit.kind != FLAG:
                yield from self._actions(origin, way, actions - steps - 1)

    def plans_in_place(self, origin: int) -> Iterator[Plan]:
        """The plans of the unit on `origin` that begin with no step."""
        view, kind = self._situation.view, self._situation.own[origin].kind
        if view.acting:
            yield self._stop(origin, (origin,))
        if kind not in (FLAG, MINE) and not view.attacked:
            yield from self._actions(origin, (origin,), ACTIONS[kind] - view.actions - 1)

    def second_look(self, plan: Plan) -> float:
        """What to add to a plan's value for later turns: revenge, the seat's own threats, and traps."""
        change = 0.0
        for chance, layout in plan.outcomes:
            reaches = {s: self._ground.reach(s, unit.kind, layout.occupied) for s, unit in layout.own.items()}
            avenged = self._threats.loss(layout) - self._threats.loss_after_revenge(layout, reaches)
            initiative = self._prospects.initiative(layout, reaches)
            change += chance * (avenged + initiative - self._traps.loss(layout, reaches))
        return change

    def _stop(self, origin: int, way: tuple[int, ...]) -> Plan:
        situation, square = self._situation, way[-1]
        unit = situation.own[origin]
        # Only a cavalier can take a third step.
        shown = unit.revealed or len(way) - 1 + situation.view.actions > 2
        value, layout = self._standing(origin, square, shown, 0)
        if shown:
            value -= situation.secret(unit)
        progress = self._prospects.pull(unit.kind, square) - self._prospects.pull(unit.kind, origin)
        return Plan(value + progress, way, END, ((1.0, layout),), progress)

    def _actions(self, origin: int, way: tuple[int, ...], steps_left: int) -> Iterator[Plan]:
        situation, square = self._situation, way[-1]
        kind, others = situation.own[origin].kind, situation.occupied & ~(1 << origin)
        for target in squares_of(self._ground.targets(square, kind, others) & others):
            if situation.enemy_mask >> target & 1:
                value, outcomes = self._attacking(origin, square, target, steps_left)
            elif kind == SNIPER and situation.pieces[target].kind == MINE:
                value, outcomes = self._shoot_mine(origin, square, target)
            else:
                continue
            yield Plan(value, way, f"{NAME[square]}x{NAME[target]}", outcomes)
        cells = self._ground.board.cells
        if kind == SCOUT and cells[square].camp:
            value, layout = self._standing(origin, 0, True, 0)
            value += situation.worth[situation.setting.seat][SCOUT]
            for named in situation.setting.options.mode.armies[0].kinds:
                # A step before a sacrifice matters only if it leads into another camp.
                place = origin if cells[origin].camp == cells[square].camp else square
                learnt = self._prospects.discovery(origin, place, named)
                yield Plan(value + learnt, way, f"{NAME[square]}?{named}", ((1.0, layout),))

    def _attack(self, origin: int, square: int, target: int, steps_left: int) -> tuple[float, Outcomes]:
        situation = self._situation
        unit, odds = situation.own[origin], situation.odds[target]
        kind, flag, mine = unit.kind, odds.get(FLAG, 0.0), odds.get(MINE, 0.0)
        wins = sum([chance for other, chance in odds.items() if other in BEATS[kind]])
        wins += flag * (kind in TAKERS) + mine * (kind in (SCOUT, SNIPER))
        both_die = odds.get(kind, 0.0) + mine * (kind not in (SCOUT, SNIPER))
        both_live = flag * (kind not in TAKERS)
        value = situation.gain(kind, target) + situation.daring * (1 - both_live)
        value -= situation.secret(unit) * (wins + both_live)
        if mine and kind != SCOUT:
            value += mine * situation.blast(target, origin)
            if kind == SNIPER and square in nine_squares(target):
                value += mine * situation.worth[situation.setting.seat][SNIPER]
        advances = situation.setting.options.winner_advances and target in self._ground.around[square]
        outcomes = []
        for chance, stand, removed in (
            (wins, target if advances else square, target),
            (both_live, square, 0),
            (both_die, 0, target),
            (1 - wins - both_live - both_die, 0, 0),
        ):
            if chance > 1e-6:
                after, layout = self._best_retreat(origin, stand, steps_left, removed)
                # Nothing that the enemy threatens matters once the match is won.
                ends = flag if stand and removed and kind in TAKERS and self._flag_decides else 0.0
                value += (chance - ends) * after + ends * self._present_cost
                outcomes.append((chance, layout))
        return value, tuple(outcomes)

    def _shoot_mine(self, origin: int, square: int, mine: int) -> tuple[float, Outcomes]:
        situation, caught = self._situation, nine_squares(mine)
        worth = situation.worth[situation.setting.seat]
        value = worth[MINE] + situation.blast(mine, origin)
        value += worth[SNIPER] if square in caught else -situation.secret(situation.own[origin])
        after, layout = self._standing(origin, 0 if square in caught else square, True, 0)
        return value + after, ((1.0, layout),)

    def _best_retreat(self, origin: int, square: int, steps: int, removed: int) -> tuple[float, Layout]:
        if not square:
            return self._standing(origin, 0, True, removed)
        squares = squares_of(self._ground.walk(square, steps, self._lifted(origin, removed).occupied))
        return max([self._standing(origin, to, True, removed) for to in squares], key=lambda found: found[0])

    def _lift(self, origin: int, removed: int) -> Layout:
        """The layout without the unit that moves, and without the enemy that it removes."""
        if removed:
            return self._threats.without(self._lifted(origin, 0), removed)
        return self._threats.without(self._threats.present, origin)

    def _stand(self, origin: int, square: int, shown: bool, removed: int) -> tuple[float, Layout]:
        """How much safer the seat is with the unit from `origin` on `square`, or gone if that is 0."""
        unit, layout = self._situation.own[origin], self._lifted(origin, removed)
        if square:
            layout = self._threats.with_unit(layout, square, unit._replace(revealed=True) if shown else unit)
        if unit.kind != FLAG:
            return self._present_cost - self._cost(layout, origin, square, removed), layout
        cost = self._threats.loss(layout) + _FLAG_STEP
        cost += Siege(self._situation, square).cost(origin) + sum(siege.cost() for siege in self._allied)
        cost += _FLAG_BY_MINE * (self._mines_around(square) - self._mines_around(origin))
        return self._present_cost - cost, layout

    def _mines_around(self, square: int) -> float:
        return sum([self._situation.odds.get(near, {}).get(MINE, 0.0) for near in nine_squares(square)])

    def _cost(self, layout: Layout, origin: int, square: int, removed: int) -> float:
        sieges = sum([siege.cost(origin, square, removed) for siege in self._sieges])
        return self._threats.loss(layout) + sieges
