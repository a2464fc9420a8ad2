"""Épervier's evaluator: the expected points of the current round, by the network with no search."""

from collections.abc import Mapping, Sequence

from referee.game.contract import SPECTATOR, Json, Rules, State
from referee.game.evaluator import Evaluator
from referee.games.epervier.expert.network import HAWK, TEAMS
from referee.games.epervier.expert.picks import pick_merits
from referee.games.epervier.expert.plans import Planner
from referee.games.epervier.expert.rolls import ROLLS, best_plays
from referee.games.epervier.expert.situation import Situation, team_of
from referee.games.epervier.expert.valuation import Valuation
from referee.games.epervier.rules.dice import DICE_OF
from referee.games.epervier.rules.epervier import Epervier
from referee.games.epervier.rules.observations import View
from referee.games.epervier.rules.score import most_points
from referee.v1.referee_pb2 import MatchStart, Turn

_ROLL_OF = {outcome: ROLLS.index((min(dice), max(dice))) for outcome, dice in DICE_OF.items()}
_SHORTLIST, _THOROUGH = 3, 4
_USUAL_SHARE = 0.475
"""The share of the pawns that come home between good players: 3.8 of 8."""


class EpervierEvaluator(Evaluator):
    """An attacker's value is its own points in the round. The hawk's is minus the attackers' total."""

    usual_decision_ms = 2.0
    version = 1

    def move_values(self, match: MatchStart, turn: Turn) -> Mapping[str, float]:
        valuation, situation = Valuation(match.seats), Situation.of_turn(match, turn)
        view, moves = turn.view.epervier, list(turn.moves)
        if view.phase == "walk":
            plans = Planner(valuation, situation, view.dice, moves).plans(_SHORTLIST, _THOROUGH)
            merits = plans.move_merits(len(moves))
        else:
            merits = pick_merits(valuation, situation, moves)
        return dict(zip(moves, merits.tolist(), strict=True))

    def outcome_values(self, state: State) -> Mapping[str, Sequence[float]]:
        if state.chance is None:
            return {}
        view = _view(state)
        seats = len(view.position.attackers)
        teams = [team_of(seat, view.position.hawk_seat, seats) for seat in range(1, seats + 1)]
        rows = best_plays(Valuation(seats), Situation.of_view(view)).values.tolist()
        by_roll = [tuple(0.0 if team == HAWK else row[team - 1] for team in teams) for row in rows]
        return {outcome: by_roll[roll] for outcome, roll in _ROLL_OF.items()}

    def standing(self, state: State) -> Sequence[float] | None:
        """Before each roll and at the end: the attacker total that each seat can expect."""
        view = _view(state)
        seats = range(1, len(view.position.attackers) + 1)
        totals = [float(sum(row[seat - 1] or 0 for row in view.grid)) for seat in seats]
        if state.chance is None:
            return None if state.seat else totals
        now, hawk_seat = Situation.of_view(view), view.position.hawk_seat
        # A position is valued as the end of the turn before it.
        last_mover = TEAMS if now.mover == HAWK else now.mover - 1
        before = now._replace(mover=last_mover, turns_left=now.turns_left + (last_mover == HAWK))
        (this_round,) = Valuation(len(seats)).values(before, now.layouts(1)).tolist()
        usual_round = _USUAL_SHARE * most_points(view.position.options, len(seats)) / (len(seats) - 1)
        for seat in seats:
            if seat != hawk_seat:
                totals[seat - 1] += this_round[team_of(seat, hawk_seat, len(seats)) - 1]
            totals[seat - 1] += usual_round * sum(later != seat for later in seats[hawk_seat:])
        return totals

    def points(self, ranks: Sequence[int], details: Json) -> Sequence[float]:
        return [float(total) for total in details["attacker_totals"]]

    def largest_lead(self, rules: Rules) -> float:
        assert isinstance(rules, Epervier)
        return most_points(rules.settings, rules.seats)

    def continues_turn(self, turn: Turn) -> bool:
        return len(turn.view.epervier.dice) == 1

    def role(self, match: MatchStart, turn: Turn) -> str:
        view = turn.view.epervier
        return "hawk" if view.to_move == view.hawk_seat else "attacker"

    def conceding_seat(self, state: State) -> int:
        return _view(state).position.hawk_seat


def _view(state: State) -> View:
    view: View = state.observe(SPECTATOR).view
    return view
