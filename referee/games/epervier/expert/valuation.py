"""Turns the network's outputs into expected points, and says how much each player likes them."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from referee.games.epervier.expert.network import (
    ABSENT,
    HAWK,
    OUTPUTS,
    SQUARES,
    TEAMS,
    Floats,
    Integers,
    Network,
    Weights,
)
from referee.games.epervier.expert.situation import Situation
from referee.games.epervier.rules.board import COLUMNS, ROWS

RESULT = TEAMS
"""A row of values has each team's expected points in the round, and then the attacker's expected result."""

_SQUARES = np.arange(SQUARES + 1)
_HOME = _SQUARES % ROWS == ROWS - 1
IN_PLAY = ~_HOME & (_SQUARES != ABSENT)
_ON_START = IN_PLAY & (_SQUARES % ROWS == 0)
_MOST_AT_ONCE = 512
"""Larger batches are slower, since they do not fit in the processor's cache."""


@cache
def load_network(two_seats: bool) -> Network:
    return Network(Weights.load(Path(__file__).with_name("two_seats.npz" if two_seats else "more_seats.npz")))


@dataclass(frozen=True)
class Valuation:
    """Values the layouts that a turn can end in. By default, each player cares only for its own points."""

    seats: int
    rivalry: float = 0.0
    """What a point of another attacker costs an attacker, beside one of its own."""
    goal: int | None = None
    """With two seats, how many pawns must come home to draw the match, if that is known."""
    result_weight: float = 0.0
    """What winning the match instead of losing it is worth, in points. It needs a `goal`."""

    def values(self, before: Situation, layouts: Integers) -> Floats:
        """A row of values for each layout in which the mover's turn may end."""
        pawns, hawks, teams = _after_blockout(layouts), layouts[-1], np.array(before.teams)
        members = (teams == np.arange(1, TEAMS + 1)[:, None]).astype(np.float32)
        playing = members @ IN_PLAY[pawns].astype(np.float32)
        outputs = np.zeros((len(hawks), OUTPUTS), np.float32)
        if turns_left := before.turns_left_after:
            variant = before.options.wait_on_line + 2 * before.options.sprint_jumps
            movers = _next_movers(before.mover, playing)
            for mover in np.flatnonzero(np.bincount(movers)).tolist():
                chosen = np.flatnonzero(movers == mover)
                for start in range(0, len(chosen), _MOST_AT_ONCE):
                    part = chosen[start : start + _MOST_AT_ONCE]
                    outputs[part] = load_network(self.seats == 2).outputs(
                        mover, hawks[part], pawns[:, part], teams, turns_left, variant
                    )
        else:
            playing[:] = 0

        # The network counts pawns. Each one that is still to come home earns the free squares' mean worth.
        finish_points = before.options.finish_points
        scored = members @ _worth_of_squares(finish_points)[pawns]
        home = _HOME[pawns].sum(axis=0)
        mean_worth = (sum(finish_points) - scored.sum(axis=0)) / np.maximum(len(COLUMNS) - home, 1)
        to_come = np.minimum(np.maximum(playing / 2 + outputs[:, :TEAMS].T, 0), playing)
        values = np.zeros((len(hawks), RESULT + 1), np.float32)
        values[:, :TEAMS] = (scored + to_come * mean_worth).T
        if self.goal is not None:
            values[:, RESULT] = _results(outputs, self.goal - home, playing[0])
        return values

    def merits(self, values: Floats, mover: int) -> Floats:
        """How much the mover likes each row of values."""
        weights = np.array([1] * TEAMS + [self.result_weight], np.float32)
        if mover == HAWK:
            return values @ -weights
        weights[:TEAMS] = -self.rivalry
        weights[mover - 1] = 1
        return values @ weights


def next_situation(before: Situation, layout: Integers) -> Situation:
    """The situation once the mover's turn has ended in this one layout."""
    squares = _after_blockout(layout[:, None])[:, 0].tolist()
    left = [(pawn, team) for pawn, team in zip(squares, before.teams, strict=True) if pawn != ABSENT]
    playing = {team for pawn, team in left if IN_PLAY[pawn]}
    return Situation(
        before.options,
        pawns=tuple(pawn for pawn, _ in left),
        teams=tuple(team for _, team in left),
        hawk=int(layout[-1]),
        mover=min((team for team in playing if team > before.mover), default=HAWK),
        turns_left=before.turns_left_after if playing else 0,
    )


def _after_blockout(layouts: Integers) -> Integers:
    """The pawns' rows, without a last pawn that the hawk blocks on the start line."""
    pawns, hawks = layouts[:-1], layouts[-1]
    blocked = _ON_START[pawns] & (pawns + 1 == hawks)
    if not blocked.any():
        return pawns
    return np.where(blocked & (IN_PLAY[pawns].sum(axis=0) == 1), ABSENT, pawns)


def _next_movers(mover: int, playing: Floats) -> Integers:
    """For each layout, the first team after the mover that has a pawn in play, or else the hawk."""
    movers = np.full(playing.shape[1], HAWK)
    for team in range(TEAMS, mover, -1):
        movers[playing[team - 1] > 0] = team
    return movers


def _results(outputs: Floats, needed: Integers, playing: Floats) -> Floats:
    """The attacker's expected result, if `needed` more pawns would draw the match."""
    estimates = outputs[np.arange(len(needed)), RESULT + np.maximum(needed, 0)].clip(0, 1)
    estimates[playing == 0] = 0.5
    estimates[needed < 0] = 1
    estimates[needed > playing] = 0
    results: Floats = estimates
    return results


@cache
def _worth_of_squares(finish_points: tuple[int, ...]) -> Floats:
    worth = np.zeros(SQUARES + 1, np.float32)
    worth[_HOME] = finish_points
    return worth
