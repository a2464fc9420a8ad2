"""The built-in `expert`: the network ranks the ways to play a turn, and a short search checks the best."""

from collections.abc import Sequence

import numpy as np

from referee.bots.budget import Budget
from referee.bots.search import SearchBot, Searcher
from referee.games.epervier.expert.network import HAWK, Floats, Integers
from referee.games.epervier.expert.picks import pick_merits
from referee.games.epervier.expert.plans import Planner, Plans
from referee.games.epervier.expert.rolls import CHANCES, best_plays
from referee.games.epervier.expert.situation import Situation
from referee.games.epervier.expert.valuation import Valuation, load_network, next_situation
from referee.games.epervier.move_text import parse_walk
from referee.sdk import MatchStart, Turn

_RIVALRY = 0.2
_RESULT_WEIGHT = 8.0
"""In the second round of two, what the match is worth beside one pawn."""
_STAGES = ((1, 20, 0.25), (2, 4, 0.06))
"""For each stage of the search: how many rolls it looks ahead, how many plans it tries at most, and how many
pawns' worth a plan may be behind the best."""

# The time that must be left to begin a step that cannot be cut short.
_QUICK_PLANS_MS, _FULL_PLANS_MS, _PICKS_MS, _ROLL_MS = 2.5, 12.0, 6.0, 2.0
_MOST_QUICK_MOVES = 100
_LAYOUTS_A_UNIT = 10
"""The network values about this many layouts in one of the budget's units of work."""


class EpervierExpert(SearchBot):
    """The built-in `expert`, for Épervier."""

    def __init__(self, *words: str) -> None:
        super().__init__(*words)
        for two_seats in (True, False):
            load_network(two_seats)

    def new_searcher(self) -> Searcher:
        return _Searcher(self.match)


class _OutOfBudgetError(Exception):
    pass


class _Searcher:
    decisions_left = 30

    def __init__(self, match: MatchStart) -> None:
        self._match = match
        self._pawn_worth = sum(match.options.epervier.finish_points) / 8
        self._second_half: list[str] = []

    def choose(self, turn: Turn, budget: Budget) -> str:
        view, moves = turn.view.epervier, list(turn.moves)
        planned, self._second_half = self._second_half, []
        if len(view.dice) == 1 and planned and planned[0] in moves:
            return planned[0]
        if len(moves) == 1:
            return moves[0]
        valuation, situation = self._valuation(turn), Situation.of_turn(self._match, turn)
        if view.phase != "walk":
            if not budget.allows(_PICKS_MS):
                return moves[len(moves) // 2 if situation.mover == HAWK else 0]
            return moves[pick_merits(valuation, situation, moves).argmax()]
        if not budget.allows(_QUICK_PLANS_MS):
            return _by_progress(moves[:: len(moves) // _MOST_QUICK_MOVES + 1], situation.mover)[0]
        if budget.allows(_FULL_PLANS_MS):
            planner = Planner(valuation, situation, view.dice, moves)
            plans = planner.plans(shortlist=6, thorough=12)
        else:
            moves = _by_progress(moves, situation.mover)[:_MOST_QUICK_MOVES]
            planner = Planner(valuation, situation, view.dice, moves)
            plans = planner.plans(shortlist=2, thorough=1)
        best = self._search(valuation, situation, plans, budget)
        first, *self._second_half = planner.texts(plans, best)
        return first

    def _valuation(self, turn: Turn) -> Valuation:
        """In the second round of two, the score to beat is known, and both sides play for the result."""
        grid, finish_points = turn.view.epervier.grid, self._match.options.epervier.finish_points
        if self._match.seats == 2 and grid and min(finish_points) == max(finish_points) > 0:
            goal = sum(grid[0].points) // finish_points[0]
            return Valuation(2, goal=goal, result_weight=_RESULT_WEIGHT * self._pawn_worth)
        return Valuation(self._match.seats, rivalry=_RIVALRY)

    def _search(self, valuation: Valuation, situation: Situation, plans: Plans, budget: Budget) -> int:
        """The index of the best plan. Each stage takes the best plans of the last one and looks further."""
        budget.spend(len(plans.merits) // _LAYOUTS_A_UNIT)
        ranked = _best_distinct(plans, _STAGES[0][1])
        scale = self._pawn_worth + valuation.result_weight / 4  # a pawn decides about a quarter of matches
        for depth, width, margin in _STAGES:
            close = [index for merit, index in ranked[:width] if merit > ranked[0][0] - margin * scale]
            if len(close) < 2:
                break
            deeper = []
            try:
                for index in close:
                    values = _look_ahead(valuation, situation, plans.layouts[:, index], depth, budget)
                    deeper.append((float(valuation.merits(values, situation.mover)), index))
            except _OutOfBudgetError:
                pass
            ranked = sorted(deeper, reverse=True) or ranked
        return ranked[0][1]


def _look_ahead(
    valuation: Valuation, before: Situation, layout: Integers, depth: int, budget: Budget
) -> Floats:
    """A layout's values, as the mean over the next `depth` rolls, each played as the network thinks best."""
    situation = next_situation(before, layout)
    if not situation.turns_left:
        final: Floats = valuation.values(before, layout[:, None])[0]
        return final
    if budget.used() or not budget.allows(_ROLL_MS):
        raise _OutOfBudgetError
    layouts, values, tried = best_plays(valuation, situation)
    budget.spend(20 + tried // _LAYOUTS_A_UNIT)
    if depth > 1:
        known: dict[bytes, Floats] = {}  # several rolls often have the same best play
        for roll, reply in enumerate(layouts.T):
            if (key := reply.tobytes()) not in known:
                known[key] = _look_ahead(valuation, situation, reply, depth - 1, budget)
            values[roll] = known[key]
    return CHANCES @ values


def _best_distinct(plans: Plans, count: int) -> list[tuple[float, int]]:
    """The merits and indices of the best plans, with one plan for each set of squares."""
    distinct: dict[frozenset[int], tuple[float, int]] = {}
    for index in np.argsort(-plans.merits, kind="stable")[: 6 * count].tolist():
        *pawns, hawk = plans.layouts[:, index].tolist()
        distinct.setdefault(frozenset([*pawns, -1 - hawk]), (float(plans.merits[index]), index))
    return list(distinct.values())[:count]


def _by_progress(moves: Sequence[str], mover: int) -> list[str]:
    """For a short clock: the walks that capture most, or that go most directly forward, come first."""
    if mover == HAWK:
        return sorted(moves, key=lambda move: -move.count("x"))

    def steps_wasted(move: str) -> int:
        origin, target, pips, _ = parse_walk(move)
        return -1 if target[1:] == "13" else pips - int(target[1:]) + int(origin[1:])

    return sorted(moves, key=steps_wasted)
