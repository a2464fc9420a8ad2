"""The value network: its inputs, its layers and its file.

A square is a number from 0 to 103, in the order of the bitboards. A team is an attacker's seat, counted from
the hawk's: team 1 plays right after the hawk. The mover is the team that rolls next, or 0 for the hawk.
"""

import math
from dataclasses import dataclass, fields
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from referee.games.epervier.rules.board import COLUMNS, ROWS

Floats = NDArray[np.float32]
Integers = NDArray[np.int64]

SQUARES = ROWS * len(COLUMNS)
ABSENT = SQUARES
"""The square of a pawn that is not on the board."""
HAWK = 0
TEAMS = 4
HORIZON = 16
"""The network tells the numbers of turns left apart up to this one."""
WIDE, NARROW, OUTPUTS = 128, 32, 16
"""The sizes of the layers. The first four outputs are for the teams' pawns that are still to come home. With
one team, output 4 + n is its expected result, from 0 to 1, if exactly n more pawns would draw the match."""

LEFT_HALF = SQUARES // 2
_COLUMN, _ROW = np.divmod(np.arange(SQUARES), ROWS)
SEEN = np.array([[*range(SQUARES), ABSENT], [*((7 - _COLUMN) * ROWS + _ROW), ABSENT]])
"""Each square as it is, and mirrored. The network sees the board with the hawk on its left half."""

# The first layer has a row of weights for each input. These are where each kind of input starts.
NO_INPUT = 0
HAWK_INPUTS = 1
TURN_INPUTS = HAWK_INPUTS + LEFT_HALF
VARIANT_INPUTS = TURN_INPUTS + HORIZON
_PAWN_INPUTS = VARIANT_INPUTS + 4

_BLOCK = 32
"""Positions are multiplied in blocks of this many. BLAS keeps so small a product on one thread, even in a
process that allows it more. On a busy machine, threads would make it many times slower."""
_STEPS = 512
"""A file holds each weight as a whole number of 1/512ths, which compresses well."""


def pawn_inputs(teams: int) -> Integers:
    """The three inputs that a pawn turns on, by the hawk's square, the pawn's team and the pawn's square.

    They stand for its square, its offset from the hawk, and both rows with the gap between the columns.
    """
    hawk, team, pawn = np.indices((LEFT_HALF, teams, SQUARES))
    right, up = _COLUMN[pawn] - _COLUMN[hawk], _ROW[pawn] - _ROW[hawk]
    kinds = [
        ((team, pawn), (teams, SQUARES)),
        ((team, right + 3, up + ROWS - 1), (teams, 11, 2 * ROWS - 1)),
        ((_ROW[hawk], _ROW[pawn], abs(right)), (ROWS, ROWS, len(COLUMNS))),
    ]
    inputs = np.full((LEFT_HALF, teams, SQUARES + 1, len(kinds)), NO_INPUT)
    start = _PAWN_INPUTS
    for kind, (coordinates, sizes) in enumerate(kinds):
        inputs[:, :, :SQUARES, kind] = start + np.ravel_multi_index(coordinates, sizes)
        start += int(np.prod(sizes))
    return inputs


@dataclass(frozen=True)
class Weights:
    """What training learns. There is a first layer for the hawk's roll and one for an attacker's.

    Each mover has its own later layers.
    """

    first: Floats
    hidden: Floats
    hidden_bias: Floats
    output: Floats
    output_bias: Floats

    @classmethod
    def load(cls, path: Path) -> "Weights":
        with np.load(path) as arrays:
            return cls(**{name: arrays[name].astype(np.float32) / _STEPS for name in arrays})

    def save(self, path: Path) -> None:
        first, hidden, hidden_bias, output, output_bias = (
            np.round(array * _STEPS).astype(np.int16) for array in self.arrays()
        )
        np.savez_compressed(
            path, first=first, hidden=hidden, hidden_bias=hidden_bias, output=output, output_bias=output_bias
        )

    def arrays(self) -> list[Floats]:
        return [getattr(self, field.name) for field in fields(self)]

    @property
    def teams(self) -> int:
        return len(self.hidden) - 1


class Network:
    """Weights that are ready to use: each pawn's three inputs are added up in advance."""

    def __init__(self, weights: Weights) -> None:
        self.weights = weights
        self.teams = weights.teams
        inputs = pawn_inputs(self.teams).reshape(-1, 3)
        self.pawns = np.zeros((2, len(inputs), WIDE), np.float32)
        for side, first in enumerate(weights.first):
            for kind in inputs.T:
                self.pawns[side] += first[kind]

    def outputs(
        self, mover: int, hawks: Integers, pawns: Integers, teams: Integers, turns_left: int, variant: int
    ) -> Floats:
        """A row of outputs for each position. `pawns` has a row for each pawn and a column a position."""
        weights, side = self.weights, int(mover != HAWK)
        first = weights.first[side]
        mirrored = hawks // LEFT_HALF
        hawks = SEEN[mirrored, hawks]
        rows = (hawks * self.teams + teams[:, None] - 1) * (SQUARES + 1) + SEEN[mirrored, pawns]
        context = first[TURN_INPUTS + min(turns_left, HORIZON) - 1] + first[VARIANT_INPUTS + variant]
        sums = (first[HAWK_INPUTS:TURN_INPUTS] + context).take(hawks, axis=0)
        for pawn_rows in rows:
            sums += self.pawns[side].take(pawn_rows, axis=0)
        wide = np.zeros((math.ceil(len(sums) / _BLOCK), _BLOCK, WIDE), np.float32)
        np.maximum(sums, 0, out=wide.reshape(-1, WIDE)[: len(sums)])
        narrow = np.maximum(wide @ weights.hidden[mover] + weights.hidden_bias[mover], 0)
        outputs: Floats = narrow @ weights.output[mover] + weights.output_bias[mover]
        return outputs.reshape(-1, OUTPUTS)[: len(sums)]
