"""Stratégie's `search` bot.

It ranks the turn's plans by the odds, then tries the best in sampled positions.
"""

from random import Random

from referee.bots.budget import Budget
from referee.bots.search import SearchBot, Searcher
from referee.games.strategie.bots.deployment import deployment
from referee.games.strategie.bots.evaluation import Evaluation
from referee.games.strategie.bots.odds import Guesser
from referee.games.strategie.bots.plans import TurnPlan, plans_of
from referee.games.strategie.bots.terrain import Terrain
from referee.sdk import MatchStart, StrategieSampler, StrategieState, Turn

_PLANS_TRIED = 6
_PLANS_TRIED_IN_DANGER = 40
"""How many plans are tried when the flag is in danger. The odds miss that a step can block the way to it."""
_MOST_SAMPLES = 96
_PRIOR_SAMPLES = 12
"""The estimate from the odds counts for as much as this many sampled positions."""
_WIN = 60.0
_REPLY = 0.7
_REPLY_TO_HIDDEN = 0.4
"""The chances that an enemy finds its best attack, on a piece that it knows and on one that it does not."""
_NOISE = 0.02
"""Enough noise to break ties, and to keep two pieces from repeating the same moves for ever."""
_LEAST_MS = 3
"""About how long it takes to build an `Evaluation`, which cannot be interrupted."""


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
            self._planned = list(self._think(turn, budget) or [self._quick_move(turn)])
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
                plans.append(TurnPlan(value + _NOISE * self._random.random(), tactics, moves))
            budget.spend(10)
        plans.sort(reverse=True)
        if len(plans) < 2 or budget.used():
            return plans[0].moves if plans else ()
        at_risk = evaluation.flag and evaluation.danger("flag", False, evaluation.flag)
        return self._try_out(
            plans[: _PLANS_TRIED_IN_DANGER if at_risk else _PLANS_TRIED], turn, evaluation, budget
        )

    def _quick_move(self, turn: Turn) -> str:
        """A move made with no time to think: an attack, or else any but a sacrifice or a flag's step."""
        flags = tuple(f"{piece.square}-" for piece in turn.view.strategie.pieces if piece.kind == "flag")
        sound = [move for move in turn.moves if "?" not in move and not move.startswith(flags)]
        return self._random.choice([move for move in sound if "x" in move] or sound or list(turn.moves))

    def _try_out(
        self, plans: list[TurnPlan], turn: Turn, evaluation: Evaluation, budget: Budget
    ) -> tuple[str, ...]:
        """The moves of the best plan.

        All are tried in the same samples, so that luck favours none of them.
        """
        sampler = StrategieSampler(self._match, turn, weight=self._guesser.weight)
        totals, samples = [_PRIOR_SAMPLES * plan.tactics for plan in plans], 0
        while samples < _MOST_SAMPLES and not budget.used():
            sample = sampler.sample(self._random)
            results = [self._result(sample, plan, evaluation) for plan in plans if not budget.late]
            if len(results) == len(plans):
                totals = [total + result for total, result in zip(totals, results, strict=True)]
                samples += 1
            budget.spend((len(plans) + 1) * len(sample.pieces) // 3)
        values = [
            p.value - p.tactics + t / (_PRIOR_SAMPLES + samples) for p, t in zip(plans, totals, strict=True)
        ]
        return plans[values.index(max(values))].moves

    def _result(self, sample: StrategieState, plan: TurnPlan, evaluation: Evaluation) -> float:
        """What the plan wins in that sampled position, less what the enemy's best reply takes back."""
        after, terrain, seat = sample, self._terrain, self._match.seat
        for move in plan.moves:
            if move != "end" or after.acting:  # a turn with no action left has ended by itself
                after = after.play(move)
        if after.winners is not None:
            return _WIN if seat in after.winners else -_WIN if after.winners else 0.0
        pieces, won, lost = after.pieces, 0.0, 0.0
        if len(pieces) < len(sample.pieces):
            for owner in range(1, self._match.seats + 1):
                fallen = sum(
                    evaluation.worth(owner, kind) for kind in after.lost(owner)[len(sample.lost(owner)) :]
                )
                won += fallen if owner in terrain.enemies else -fallen
        own = {square for square, piece in pieces.items() if piece.seat == seat}
        for square, enemy in pieces.items():
            if enemy.seat in terrain.enemies:
                for target in terrain.reach(square, enemy.kind, pieces) & own:
                    chance = _REPLY if pieces[target].revealed else _REPLY_TO_HIDDEN
                    lost = max(lost, -chance * evaluation.fight(pieces[target].kind, enemy.seat, enemy.kind))
        return won - lost
