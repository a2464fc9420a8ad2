"""Search for Stratégie: rank the turn's plans on the odds, then try the best in sampled positions."""

from random import Random

from referee.bots.budget import Budget
from referee.bots.search import SearchBot, Searcher
from referee.games.strategie.bots.deployment import deployment
from referee.games.strategie.bots.evaluation import Evaluation
from referee.games.strategie.bots.odds import Guesser
from referee.games.strategie.bots.plans import TurnPlan, plans_of
from referee.games.strategie.bots.terrain import Terrain
from referee.sdk import MatchStart, StrategieSampler, StrategieState, Turn

_FINALISTS = 6
_RESCUERS = 40
"""The finalists when the flag is in danger: the odds do not see that a step can block the way to it."""
_MOST_WORLDS = 96
_DOUBT = 12
"""After this many worlds, they count as much as the odds do."""
_WIN = 60.0
_REPLY = 0.7
_REPLY_TO_HIDDEN = 0.4
"""The chances that an enemy finds its best attack, on a piece that it knows and on one that it does not."""
_LOT = 0.02
"""Enough noise to settle ties, and to keep two pieces from dancing for ever."""
_LEAST_MS = 3
"""About what an outlook takes, which cannot be cut short."""


class StrategieSearch(SearchBot):
    """The built-in `search`, for Stratégie."""

    def new_searcher(self) -> Searcher:
        return _Searcher(self.match, self.random)


class _Searcher:
    decisions_left = 60

    def __init__(self, match: MatchStart, random: Random) -> None:
        self._match = match
        self._random = random
        self._terrain = Terrain(match)
        self._guesser = Guesser(match, self._terrain)
        self._placements = deployment(match, self._terrain, random)
        self._planned: list[str] = []

    def choose(self, turn: Turn, budget: Budget) -> str:
        view, legal = turn.view.strategie, set(turn.moves)
        if view.phase == "deploy":
            # After a tolerated fault the referee has placed a piece, and the layout may no longer fit.
            return next((move for move in self._placements if move in legal), turn.moves[0])
        if not (view.acting and self._planned and self._planned[0] in legal):
            self._planned = list(self._think(turn, budget) or [self._in_haste(turn)])
        return self._planned.pop(0)

    def _think(self, turn: Turn, budget: Budget) -> tuple[str, ...]:
        if not budget.allows(_LEAST_MS):
            return ()
        evaluation, acting = (
            Evaluation(self._match, self._terrain, turn, self._guesser),
            turn.view.strategie.acting,
        )
        plans: list[TurnPlan] = []
        for origin in [acting] if acting else self._random.sample(list(evaluation.own), len(evaluation.own)):
            if budget.late:
                break
            for value, tactics, moves in plans_of(origin, turn, self._terrain, evaluation):
                plans.append(TurnPlan(value + _LOT * self._random.random(), tactics, moves))
            budget.spend(10)
        plans.sort(reverse=True)
        if len(plans) < 2 or budget.used():
            return plans[0].moves if plans else ()
        at_risk = evaluation.flag and evaluation.danger("flag", False, evaluation.flag)
        return self._try_out(plans[: _RESCUERS if at_risk else _FINALISTS], turn, evaluation, budget)

    def _in_haste(self, turn: Turn) -> str:
        """With no time to think: an attack, or else anything but a sacrifice or a step of the flag."""
        flags = tuple(f"{piece.square}-" for piece in turn.view.strategie.pieces if piece.kind == "flag")
        sound = [move for move in turn.moves if "?" not in move and not move.startswith(flags)]
        return self._random.choice([move for move in sound if "x" in move] or sound or list(turn.moves))

    def _try_out(
        self, plans: list[TurnPlan], turn: Turn, evaluation: Evaluation, budget: Budget
    ) -> tuple[str, ...]:
        """All plans meet the same worlds, so that luck in the sample favours none."""
        sampler = StrategieSampler(self._match, turn, weight=self._guesser.weight)
        totals, worlds = [_DOUBT * plan.tactics for plan in plans], 0
        while worlds < _MOST_WORLDS and not budget.used():
            world = sampler.sample(self._random)
            results = [self._result(world, plan, evaluation) for plan in plans if not budget.late]
            if len(results) == len(plans):
                totals = [total + result for total, result in zip(totals, results, strict=True)]
                worlds += 1
            budget.spend((len(plans) + 1) * len(world.pieces) // 3)
        values = [p.value - p.tactics + t / (_DOUBT + worlds) for p, t in zip(plans, totals, strict=True)]
        return plans[values.index(max(values))].moves

    def _result(self, world: StrategieState, plan: TurnPlan, evaluation: Evaluation) -> float:
        """What the plan wins in that world, less what the enemy's best reply takes back."""
        after, terrain, seat = world, self._terrain, self._match.seat
        for move in plan.moves:
            if move != "end" or after.acting:  # a turn with no action left has ended by itself
                after = after.play(move)
        if after.winners is not None:
            return _WIN if seat in after.winners else -_WIN if after.winners else 0.0
        pieces, won, lost = after.pieces, 0.0, 0.0
        if len(pieces) < len(world.pieces):
            for owner in range(1, self._match.seats + 1):
                fallen = sum(
                    evaluation.worth(owner, kind) for kind in after.lost(owner)[len(world.lost(owner)) :]
                )
                won += fallen if owner in terrain.enemies else -fallen
        own = {square for square, piece in pieces.items() if piece.seat == seat}
        for square, enemy in pieces.items():
            if enemy.seat in terrain.enemies:
                for target in terrain.reach(square, enemy.kind, pieces) & own:
                    chance = _REPLY if pieces[target].revealed else _REPLY_TO_HIDDEN
                    lost = max(lost, -chance * evaluation.fight(pieces[target].kind, enemy.seat, enemy.kind))
        return won - lost
