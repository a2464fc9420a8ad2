"""The built-in `expert` for Stratégie: it values every plan on the odds, then looks again at the best."""

from collections import Counter
from random import Random

from referee.bots.budget import Budget
from referee.bots.search import SearchBot, Searcher
from referee.games.strategie.expert.deployment import deployment
from referee.games.strategie.expert.habits import Habits
from referee.games.strategie.expert.plans import Plan, Planner
from referee.games.strategie.expert.setting import setting_of
from referee.games.strategie.expert.situation import Situation
from referee.games.strategie.rules.board import SQUARE
from referee.games.strategie.rules.kinds import FLAG, MINE
from referee.games.strategie.rules.position import END
from referee.sdk import MatchStart, Turn

_FINALISTS = 30
_NOISE = 0.02
"""Enough to settle ties, and to keep two pieces from dancing for ever."""
_PATIENCE, _TIRING = 4, 0.7
"""After so many walks with no piece removed, each further one counts for less, so others come to help."""
_LEAST_MS = 3
"""About what the odds take to work out, which cannot be cut short."""


class StrategieExpert(SearchBot):
    """The built-in `expert`, for Stratégie."""

    def new_searcher(self) -> Searcher:
        return _Expert(self.match, self.random)


class _Expert:
    decisions_left = 60

    def __init__(self, match: MatchStart, random: Random) -> None:
        self._random = random
        self._setting = setting_of(match)
        self._placements = deployment(self._setting, random)
        self._habits = Habits()
        self._planned: list[str] = []
        self._walks: Counter[int] = Counter()
        """How often each piece has walked since a piece was last removed, by its starting square."""

    def choose(self, turn: Turn, budget: Budget) -> str:
        view, legal = turn.view.strategie, set(turn.moves)
        if view.phase == "deploy":
            # After a tolerated fault the referee has placed a piece, and the layout may no longer fit.
            return next((move for move in self._placements if move in legal), turn.moves[0])
        if any(event.strategie.HasField("removal") for event in turn.events):
            self._walks.clear()
        if not (view.acting and self._planned and self._planned[0] in legal):
            self._planned = self._think(turn, budget) or [self._in_haste(turn)]
        return self._planned.pop(0)

    def _think(self, turn: Turn, budget: Budget) -> list[str]:
        if not budget.allows(_LEAST_MS):
            return []
        situation = self._observe(turn, budget)
        if budget.late:
            return []
        planner = Planner(situation)
        plans = self._first_look(situation, planner, budget)
        if not plans:
            return []
        best, best_value = plans[0], -float("inf")
        for plan in plans[:_FINALISTS]:
            if budget.used():
                break
            value = plan.value + planner.second_look(plan)
            if value > best_value:
                best, best_value = plan, value
            budget.spend(10)
        if best.action == END:
            self._walks[situation.own[best.way[0]].start] += 1
        return best.moves

    def _observe(self, turn: Turn, budget: Budget) -> Situation:
        view = turn.view.strategie
        situation = Situation(self._setting, view, self._habits.clues)
        if not view.acting:
            busy_seats = {event.strategie.attack.seat for event in turn.events}
            if self._habits.watch(situation, busy_seats) and budget.allows(2 * _LEAST_MS):
                return Situation(self._setting, view, self._habits.clues)
        return situation

    def _first_look(self, situation: Situation, planner: Planner, budget: Budget) -> list[Plan]:
        """The plans that there was time for, best first. The pieces nearest to an enemy are tried first."""
        acting, plans = situation.view.acting, []
        away = situation.ground.distances(situation.enemy_mask)
        for origin in [SQUARE[acting]] if acting else sorted(situation.own, key=away.__getitem__):
            keenness = _TIRING ** max(self._walks[situation.own[origin].start] - _PATIENCE, 0)
            for plan in planner.plans(origin):
                value = plan.value - (1 - keenness) * max(plan.progress, 0) + _NOISE * self._random.random()
                plans.append(plan._replace(value=value))
                if budget.late:
                    break
            if budget.late:
                break
        budget.spend(10)
        return sorted(plans, key=lambda plan: plan.value, reverse=True)

    def _in_haste(self, turn: Turn) -> str:
        """With no time to think: an attack, or else anything but a sacrifice or a step of the flag."""
        pieces = turn.view.strategie.pieces
        flags = tuple(f"{piece.square}-" for piece in pieces if piece.kind == FLAG)
        mines = tuple(f"x{piece.square}" for piece in pieces if piece.kind == MINE)
        sound = [m for m in turn.moves if "?" not in m and not m.startswith(flags) and not m.endswith(mines)]
        return self._random.choice([move for move in sound if "x" in move] or sound or list(turn.moves))
