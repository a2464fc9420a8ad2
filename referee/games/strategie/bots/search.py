"""The search for a turn: value every plan, look one turn further at the best few, and play the best."""

from collections import Counter
from dataclasses import dataclass
from random import Random

from referee.bots.budget import Budget
from referee.games.strategie.bots.belief_state import BeliefState
from referee.games.strategie.bots.deployment import deployment
from referee.games.strategie.bots.opponent_model import OpponentModel
from referee.games.strategie.bots.plans import Plan, Planner
from referee.games.strategie.bots.seat_setup import setup_of
from referee.games.strategie.rules.board import SQUARE
from referee.games.strategie.rules.kinds import FLAG, MINE
from referee.games.strategie.rules.position import END
from referee.sdk import MatchStart, Turn

_FREE_WALKS, _WALK_FADE = 4, 0.7
"""After this many walks with nothing removed, a piece's progress counts for less, so that others move."""
_ODDS_MS = 3
"""About how long it takes to work out the odds, which cannot be interrupted."""
_WORK_PER_LOOK = 10
"""Valuing all the plans costs one unit of `--effort`, and so does looking further at one of them."""


@dataclass(frozen=True)
class Skill:
    """How much of the game a search takes into account."""

    sees_replies: bool
    """Whether a plan's value includes what the enemy can do to the seat's pieces and flag."""
    plans_deepened: int
    """How many of the best plans are followed one turn further, if the budget lasts."""
    reads_clues: bool
    """Whether a hidden piece's odds follow from its starting square and behaviour, or only from counts."""
    boldness: float = 0.0
    """A bonus for every attack, in points of material."""
    noise: float = 0.02
    """The most that chance adds to a plan's value. A little breaks ties, and ends repetitions."""


class PlanSearch:
    """The player of one seat for one match. It plans a whole turn, then gives its moves one at a time."""

    decisions_left = 60

    def __init__(self, skill: Skill, match: MatchStart, random: Random) -> None:
        self._skill = skill
        self._random = random
        self._setup = setup_of(match)
        self._placements = deployment(self._setup, random)
        self._opponent_model = OpponentModel()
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
        plan_goes_on = view.acting and self._planned and self._planned[0] in legal
        if not plan_goes_on:
            self._planned = self._search(turn, budget) or [self._fallback_move(turn)]
        return self._planned.pop(0)

    def _search(self, turn: Turn, budget: Budget) -> list[str]:
        """The moves of the best plan, or none if there was no time to find a plan."""
        if not budget.allows(_ODDS_MS):
            return []
        belief = self._observe(turn, budget)
        if budget.late:
            return []
        planner = Planner(belief, attackers=belief.enemies if self._skill.sees_replies else [])
        plans = self._ranked_plans(belief, planner, budget)
        if not plans:
            return []
        best, best_value = plans[0], -float("inf")
        for plan in plans[: self._skill.plans_deepened]:
            if budget.used():
                break
            value = plan.value + planner.next_turn_value(plan)
            if value > best_value:
                best, best_value = plan, value
            budget.spend(_WORK_PER_LOOK)
        if best.action == END:
            self._walks[belief.own[best.path[0]].start] += 1
        return best.moves

    def _observe(self, turn: Turn, budget: Budget) -> BeliefState:
        """What the seat now believes, including whatever it learns from the enemy's last turn."""
        view, model = turn.view.strategie, self._opponent_model
        clues = model.clues if self._skill.reads_clues else None
        belief = BeliefState(self._setup, view, clues, self._skill.boldness)
        if view.acting or clues is None:
            return belief
        seats_that_attacked = {event.strategie.attack.seat for event in turn.events}
        has_learnt = model.update(belief, seats_that_attacked)
        if has_learnt and budget.allows(2 * _ODDS_MS):
            return BeliefState(self._setup, view, model.clues, self._skill.boldness)
        return belief

    def _ranked_plans(self, belief: BeliefState, planner: Planner, budget: Budget) -> list[Plan]:
        """The plans that there was time for, best first. The pieces nearest to an enemy are tried first."""
        acting, plans = belief.view.acting, []
        steps_to_enemy = belief.geometry.distances(belief.enemy_mask)
        origins = [SQUARE[acting]] if acting else sorted(belief.own, key=steps_to_enemy.__getitem__)
        for origin in origins:
            extra_walks = max(self._walks[belief.own[origin].start] - _FREE_WALKS, 0)
            faded_share = 1 - _WALK_FADE**extra_walks
            for plan in planner.plans(origin):
                noise = self._skill.noise * self._random.random()
                plans.append(plan._replace(value=plan.value - faded_share * max(plan.progress, 0) + noise))
                if budget.late:
                    break
            if budget.late:
                break
        budget.spend(_WORK_PER_LOOK)
        return sorted(plans, key=lambda plan: plan.value, reverse=True)

    def _fallback_move(self, turn: Turn) -> str:
        """A move for when there is no time to think: an attack if there is one, and no obvious blunder."""
        pieces = turn.view.strategie.pieces
        flag_steps = tuple(f"{piece.square}-" for piece in pieces if piece.kind == FLAG)
        attacks_on_mines = tuple(f"x{piece.square}" for piece in pieces if piece.kind == MINE)

        def is_blunder(move: str) -> bool:
            is_sacrifice = "?" in move
            return is_sacrifice or move.startswith(flag_steps) or move.endswith(attacks_on_mines)

        safe_moves = [move for move in turn.moves if not is_blunder(move)]
        attacks = [move for move in safe_moves if "x" in move]
        return self._random.choice(attacks or safe_moves or list(turn.moves))
