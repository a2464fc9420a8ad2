"""Stratégie's evaluator. It values a move by its plans, as `expert` does before it looks further."""

import sys
from collections.abc import Mapping, Sequence

from referee.game.contract import OMNISCIENT, Json, Rules, State
from referee.game.evaluator import Evaluator
from referee.games.strategie.bots.belief_state import WIN, WORTH, BeliefState
from referee.games.strategie.bots.plans import Planner
from referee.games.strategie.bots.seat_setup import setup_of
from referee.games.strategie.rules.board import SQUARE
from referee.games.strategie.rules.position import Position
from referee.sdk import MatchStart, Turn


class StrategieEvaluator(Evaluator):
    """Values are in points of material: a soldier is worth about 2, a lieutenant 5, and the match 50."""

    usual_decision_ms = 15.0
    notable_points = 2.0

    def move_values(self, match: MatchStart, turn: Turn) -> Mapping[str, float]:
        view = turn.view.strategie
        if view.phase == "deploy":
            return dict.fromkeys(turn.moves, 0.0)
        belief = BeliefState(setup_of(match), view, clues={})
        planner = Planner(belief, attackers=belief.enemies)
        values: dict[str, float] = {}
        for origin in [SQUARE[view.acting]] if view.acting else belief.own:
            values |= {plan.action: plan.value for plan in planner.plans_in_place(origin)}
        for move in turn.moves:
            if "-" in move:
                origin_name, step = move.split("-")
                values[move] = max(plan.value for plan in planner.plans(SQUARE[origin_name], SQUARE[step]))
        return {move: values[move] for move in turn.moves}

    def standing(self, state: State) -> Sequence[float] | None:
        """The worth of the pieces that each seat's side has left."""
        position: Position = state.observe(OMNISCIENT, sys.maxsize).view
        if position.deploying:
            return None
        by_side = dict.fromkeys(state.sides, 0.0)
        for piece in position.pieces.values():
            by_side[state.sides[piece.seat - 1]] += WORTH.get(piece.kind, 0.0)
        return [by_side[side] for side in state.sides]

    def points(self, ranks: Sequence[int], details: Json) -> Sequence[float]:
        """The share of the other seats that a seat finished ahead of, times 50. A tie counts half."""
        ahead = [sum((rank < other) + (rank == other) / 2 for other in ranks) - 0.5 for rank in ranks]
        return [WIN * count / (len(ranks) - 1) for count in ahead]

    def largest_lead(self, rules: Rules) -> float:
        return WIN

    def continues_turn(self, turn: Turn) -> bool:
        return bool(turn.view.strategie.acting)
