"""Fits the network's weights to the targets from self-play, by gradient descent with Adam."""

import numpy as np

from referee.games.epervier.expert.network import (
    HAWK,
    HAWK_INPUTS,
    HORIZON,
    LEFT_HALF,
    NARROW,
    NO_INPUT,
    OUTPUTS,
    SEEN,
    TEAMS,
    TURN_INPUTS,
    VARIANT_INPUTS,
    WIDE,
    Floats,
    Integers,
    Weights,
    pawn_inputs,
)
from training.self_play import Positions, SelfPlay

_IMPORTANCE = np.array([1] * TEAMS + [2] * (OUTPUTS - TEAMS), np.float32)
"""A match's result varies less than its points do, so its errors count for more."""
_MEAN_DECAY, _SQUARE_DECAY = 0.9, 0.995


class Learner:
    """Holds the weights, which start at random, and improves them a batch at a time."""

    def __init__(self, teams: int, self_play: SelfPlay, random: np.random.Generator) -> None:
        def noise(size: float, *shape: int) -> Floats:
            return random.normal(0, size, shape).astype(np.float32)

        self._self_play = self_play
        self._pawn_inputs = pawn_inputs(teams)
        movers = teams + 1
        self.weights = Weights(
            first=noise(0.02, 2, int(self._pawn_inputs.max()) + 1, WIDE),
            hidden=noise(WIDE**-0.5, movers, WIDE, NARROW),
            hidden_bias=np.full((movers, NARROW), 0.1, np.float32),
            output=noise(0.05, movers, NARROW, OUTPUTS),
            output_bias=np.zeros((movers, OUTPUTS), np.float32),
        )
        self.weights.first[:, NO_INPUT] = 0
        self._gradient = Weights(*map(np.zeros_like, self.weights.arrays()))
        self._means = [np.zeros_like(array) for array in self.weights.arrays()]
        self._squares = [np.zeros_like(array) for array in self.weights.arrays()]
        self._steps = 0

    def learn(self, positions: Positions, targets: Floats, rate: float) -> float:
        """Takes one step. Returns the mean squared error in points before it."""
        for array in self._gradient.arrays():
            array.fill(0)
        inputs = self._inputs(positions)
        error = 0.0
        for mover in range(self.weights.teams + 1):
            chosen = positions["mover"] == mover
            error += self._add_gradient(mover, inputs[chosen], targets[chosen])
        self._gradient.first[:, NO_INPUT] = 0
        self._steps += 1
        rate *= (1 - _SQUARE_DECAY**self._steps) ** 0.5
        for array, gradient, mean, square in zip(
            self.weights.arrays(), self._gradient.arrays(), self._means, self._squares, strict=True
        ):
            self._self_play.adam(array, gradient, mean, square, rate, _MEAN_DECAY, _SQUARE_DECAY)
        return error / len(positions)

    def _inputs(self, positions: Positions) -> Integers:
        """For each position, the inputs that it turns on."""
        mirrored = positions["hawk"] // LEFT_HALF
        hawks = SEEN[mirrored, positions["hawk"]]
        squares = SEEN[mirrored[:, None], positions["pawns"]]
        pawns = self._pawn_inputs[hawks[:, None], positions["teams"] - 1, squares]
        turns = np.minimum(positions["turns_left"], HORIZON) - 1
        variants = positions["wait_on_line"] + 2 * positions["sprint_jumps"]
        context = [HAWK_INPUTS + hawks, TURN_INPUTS + turns, VARIANT_INPUTS + variants]
        return np.column_stack([*context, pawns.reshape(len(positions), -1)])

    def _add_gradient(self, mover: int, inputs: Integers, targets: Floats) -> float:
        weights, gradient, side = self.weights, self._gradient, int(mover != HAWK)
        wide = np.maximum(self._self_play.sum_rows(weights.first[side], inputs), 0)
        narrow = np.maximum(wide @ weights.hidden[mover] + weights.hidden_bias[mover], 0)
        errors = narrow @ weights.output[mover] + weights.output_bias[mover] - targets
        errors[np.isnan(targets)] = 0

        at_output = errors * _IMPORTANCE
        at_narrow = at_output @ weights.output[mover].T * (narrow > 0)
        at_wide = at_narrow @ weights.hidden[mover].T * (wide > 0)
        gradient.output[mover] = narrow.T @ at_output
        gradient.output_bias[mover] = at_output.sum(axis=0)
        gradient.hidden[mover] = wide.T @ at_narrow
        gradient.hidden_bias[mover] = at_narrow.sum(axis=0)
        self._self_play.add_rows(gradient.first[side], inputs, at_wide)
        return float(np.square(errors[:, :TEAMS]).sum())
