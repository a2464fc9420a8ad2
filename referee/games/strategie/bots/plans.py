"""The candidate plans for a Stratégie turn, each with its expected value."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from referee.games.strategie.bots.evaluation import Evaluation
from referee.games.strategie.bots.terrain import Terrain
from referee.sdk import Turn

_FLAG_STEP = 1.0
"""The cost of moving the flag, which leaves its guards."""
_ESCAPE = 0.5
"""The share of the danger that remains for an attacker with an action left to step away."""


class TurnPlan(NamedTuple):
    """The moves that one piece could make in this turn, with their estimated value."""

    value: float
    tactics: float
    """The part of the value that comes from fights: this turn's, and the enemy's next."""
    moves: tuple[str, ...]


def plans_of(origin: str, turn: Turn, terrain: Terrain, evaluation: Evaluation) -> Iterator[TurnPlan]:
    """The plans for the piece on `origin`. Each is a walk that ends the turn or leads to an attack.

    A plan stops at its attack, because what to do next depends on the outcome.
    """
    view, pieces = turn.view.strategie, evaluation.pieces
    kind, revealed = pieces[origin].kind, pieces[origin].revealed
    actions = terrain.actions[kind] - view.actions
    barred = {*pieces, view.origin} if view.acting and not view.attacked else pieces
    danger, pull = evaluation.danger(kind, revealed, origin), evaluation.pull(kind, origin)
    for square, way in terrain.walks(origin, actions, barred).items():
        steps = tuple([f"{here}-{there}" for here, there in pairwise(way)])
        progress = evaluation.pull(kind, square) - pull
        if steps or view.acting:
            safety = danger - evaluation.danger(kind, revealed, square)
            cost = _FLAG_STEP if kind == "flag" else 0.0
            yield TurnPlan(progress + safety - cost, safety, (*steps, "end"))
        if len(steps) == actions or view.attacked or kind == "flag":
            continue
        for target in (
            terrain.in_sights(square, pieces, origin) if kind == "sniper" else terrain.around[square]
        ):
            if target in evaluation.odds:
                wins = sum([c for k, c in evaluation.odds[target].items() if k in terrain.beats[kind]])
                exposed = evaluation.danger(kind, True, square, target) * (
                    _ESCAPE if len(steps) + 1 < actions else 1
                )
                tactics = evaluation.gain(kind, target) + danger - wins * exposed
                yield TurnPlan(
                    tactics + evaluation.spur(target) + min(progress, 0),
                    tactics,
                    (*steps, f"{square}x{target}"),
                )
