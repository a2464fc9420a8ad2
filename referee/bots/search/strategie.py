"""Search for Stratégie: rank the turn's plans on the odds, then try the best in sampled positions."""

from collections.abc import Iterator
from itertools import pairwise
from random import Random
from typing import NamedTuple

from referee.bots.search.budget import Budget
from referee.bots.search.deployment import deployment
from referee.bots.search.outlook import Outlook
from referee.bots.search.terrain import Terrain
from referee.sdk import MatchStart, Piece, StrategieSampler, StrategieState, Turn

_FEWEST_WORLDS = 6
_MOST_WORLDS = 96
_FINALISTS = 6
_RESCUERS = 40
_WIN = 60.0
_REPLY = 0.7
_LOT = 0.02
_DEEP = 1.0
_FLAG_FADE = 0.6


class _Plan(NamedTuple):
    value: float
    tactics: float
    """The part of the value that comes from fights, this turn's and the enemy's next."""
    moves: tuple[str, ...]


class StrategiePlayer:
    decisions_left = 80

    def __init__(self, match: MatchStart, random: Random) -> None:
        self._match = match
        self._random = random
        self._terrain = terrain = Terrain(match)
        self._placements = deployment(match, terrain, random)
        self._planned: list[str] = []
        # How far each square lies from the most sheltered of its zone, where a flag tends to stand.
        self._exposure: dict[str, int] = {}
        for seat, side in enumerate(match.sides, 1):
            hostile = [s for s, zone in terrain.zone_of.items() if zone and match.sides[zone - 1] != side]
            depth = terrain.distances(hostile)
            zone = [square for square, zone in terrain.zone_of.items() if zone == seat]
            deepest = max(depth[square] for square in zone)
            self._exposure |= {square: deepest - depth[square] for square in zone}

    def choose(self, turn: Turn, budget: Budget) -> str:
        view, legal = turn.view.strategie, set(turn.moves)
        if view.phase == "deploy":
            return next(move for move in self._placements if move in legal)
        if not (view.acting and self._planned and self._planned[0] in legal):
            self._planned = list(self._think(turn, budget))
        return self._planned.pop(0)

    def _think(self, turn: Turn, budget: Budget) -> tuple[str, ...]:
        if budget.late:
            return (self._in_haste(turn),)
        sampler = StrategieSampler(self._match, turn, weight=self._guess)
        worlds: list[StrategieState] = []
        while (
            (len(worlds) < _MOST_WORLDS and not budget.used(0.35))
            or not worlds
            or (len(worlds) < _FEWEST_WORLDS and not budget.late)
        ):
            worlds.append(sampler.sample(self._random))
            budget.spend(len(worlds[-1].pieces) // 3)
        if budget.late:
            return (self._in_haste(turn),)
        outlook = Outlook(self._match, self._terrain, worlds)
        plans = sorted(self._plans(turn, outlook, budget), reverse=True)
        if not plans:
            return (self._in_haste(turn),)
        at_risk = outlook.flag and outlook.danger("flag", False, outlook.flag) > 0
        return self._try_out(plans[: _RESCUERS if at_risk else _FINALISTS], worlds, outlook, budget)

    def _guess(self, piece: Piece, kind: str) -> float:
        if kind == "flag":
            return _FLAG_FADE ** self._exposure[piece.start] * (0.05 if piece.most_steps else 1)
        return 0.5 if kind == "mine" else 1.0

    def _in_haste(self, turn: Turn) -> str:
        """With no time to think: anything but a sacrifice or a step of the flag, if there is such a move."""
        flags = [f"{piece.square}-" for piece in turn.view.strategie.pieces if piece.kind == "flag"]
        sound = [move for move in turn.moves if "?" not in move and not move.startswith(tuple(flags))]
        return self._random.choice(sound or list(turn.moves))

    def _plans(self, turn: Turn, outlook: Outlook, budget: Budget) -> Iterator[_Plan]:
        """Each piece's ways to end its turn, or to walk up to an attack. The rest waits for its outcome."""
        view, terrain, pieces = turn.view.strategie, self._terrain, outlook.pieces
        occupied = {*pieces, *([view.origin] if view.acting and not view.attacked else [])}
        for origin in [view.acting] if view.acting else outlook.own:
            if budget.late:
                return
            kind, revealed = pieces[origin].kind, pieces[origin].revealed
            actions = terrain.actions[kind] - view.actions
            danger, pull = outlook.danger(kind, revealed, origin), outlook.pull(kind, origin)
            for square, way in terrain.walks(origin, actions, occupied).items():
                steps = tuple([f"{here}-{there}" for here, there in pairwise(way)])
                progress = outlook.pull(kind, square) - pull + _LOT * self._random.random()
                if steps or view.acting:
                    safety = danger - outlook.danger(kind, revealed, square)
                    yield _Plan(progress + safety - (kind == "flag"), safety, (*steps, "end"))
                if len(steps) == actions or view.attacked or kind == "flag":
                    continue
                shoots = kind == "sniper"
                for target in terrain.in_sights(square, pieces, origin) if shoots else terrain.around[square]:
                    if target in outlook.odds:
                        wins = sum(c for k, c in outlook.odds[target].items() if k in terrain.beats[kind])
                        escape = 0.5 if len(steps) + 1 < actions else 1
                        tactics = outlook.gain(kind, target) - outlook.spur(target) + danger
                        tactics -= wins * escape * outlook.danger(kind, True, square, target)
                        value = tactics + outlook.spur(target) + min(progress, _LOT * self._random.random())
                        yield _Plan(value, tactics, (*steps, f"{square}x{target}"))
            budget.spend(6)

    def _try_out(
        self, plans: list[_Plan], worlds: list[StrategieState], outlook: Outlook, budget: Budget
    ) -> tuple[str, ...]:
        """All plans meet the same worlds, so that luck in the sample favours none."""
        totals, tried = [0.0] * len(plans), 0
        for world in worlds:
            if budget.used() or len(plans) == 1:
                break
            results = []
            for plan in plans:
                if not budget.late:
                    results.append(self._result(world, plan, outlook))
            if len(results) == len(plans):
                totals = [total + result for total, result in zip(totals, results, strict=True)]
                tried += 1
            budget.spend(len(plans) * len(world.pieces) // 4)
        trust = _DEEP * tried / (tried + 12)
        values = [
            p.value + trust * (t / max(tried, 1) - p.tactics) for p, t in zip(plans, totals, strict=True)
        ]
        return plans[values.index(max(values))].moves

    def _result(self, world: StrategieState, plan: _Plan, outlook: Outlook) -> float:
        """What the plan wins in that world, less what the enemy's best reply takes back."""
        after, terrain, seat = world, self._terrain, self._match.seat
        for move in plan.moves:
            if move != "end" or after.acting:
                after = after.play(move)
        if after.winners is not None:
            return _WIN if seat in after.winners else -_WIN if after.winners else 0.0
        pieces, result = after.pieces, 0.0
        if len(pieces) < len(world.pieces):
            for owner in range(1, self._match.seats + 1):
                lost = sum(outlook.worth(owner, kind) for kind in after.lost(owner)[len(world.lost(owner)) :])
                result += lost if owner in terrain.enemies else -lost
        worst = 0.0
        own = {square for square, piece in pieces.items() if piece.seat == seat}
        for square, enemy in pieces.items():
            if enemy.seat in terrain.enemies:
                for target in terrain.reach(square, enemy.kind, pieces) & own:
                    loss = -outlook.fight(pieces[target].kind, enemy.seat, enemy.kind)
                    worst = max(worst, loss if pieces[target].revealed else loss * 0.6)
        return result - _REPLY * worst
