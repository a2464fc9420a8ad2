"""Compiles self_play.cpp and calls it. It also draws the table and the options of each training round."""

import ctypes
import subprocess
import tempfile
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
from numpy.typing import NDArray

from referee.games.epervier.expert.network import (
    ABSENT,
    HAWK_INPUTS,
    OUTPUTS,
    TURN_INPUTS,
    VARIANT_INPUTS,
    Floats,
    Integers,
    Network,
)
from referee.games.epervier.rules.board import ROWS
from referee.games.epervier.rules.score import colours_in_play

Positions = NDArray[np.void]
POSITION = np.dtype(
    [("pawns", np.int32, 8), ("teams", np.int32, 8)]
    + [(name, np.int32) for name in ("hawk", "mover", "turns_left", "wait_on_line", "sprint_jumps")]
)
"""The C++ `Position`."""

_USUAL_TURNS = 100
_LONGEST_ROUND = 5 * _USUAL_TURNS
_MOST_PLAYS = 200_000
_COMPILE = "g++ -std=c++17 -march=native -fno-math-errno -fno-semantic-interposition -shared -fPIC"


class _Network(ctypes.Structure):
    _fields_ = (("teams", ctypes.c_int32), ("arrays", ctypes.c_void_p * 8))


class SelfPlay:
    """The compiled self_play.cpp."""

    def __init__(self, optimise: bool = True) -> None:
        """Without `optimise` it compiles sooner, which suits a test."""
        command = [*_COMPILE.split(), "-O3" if optimise else "-O0"]
        with tempfile.TemporaryDirectory() as folder:
            library = f"{folder}/self_play.so"
            subprocess.run([*command, Path(__file__).with_suffix(".cpp"), "-o", library], check=True)
            self._library = ctypes.CDLL(library)

    def play(self, network: Network, count: int, random: Random) -> tuple[Positions, Floats]:
        """At least `count` positions from whole rounds, and the outputs to learn for each."""
        first, *later_layers = network.weights.arrays()
        hawks, turns, variants = (
            np.ascontiguousarray(first[:, start:end])
            for start, end in (
                (HAWK_INPUTS, TURN_INPUTS),
                (TURN_INPUTS, VARIANT_INPUTS),
                (VARIANT_INPUTS, VARIANT_INPUTS + 4),
            )
        )
        arrays = (network.pawns, hawks, turns, variants, *later_layers)
        shared = _Network(network.teams, tuple(array.ctypes.data for array in arrays))
        positions = np.zeros(count + _LONGEST_ROUND, POSITION)
        targets = np.zeros((len(positions), OUTPUTS), np.float32)
        done = 0
        while done < count:
            seats = 2 if network.teams == 1 else random.choice((3, 3, 4, 5))
            start = _start_of_round(seats, random)
            # Some rounds have many random moves, so that the network can judge weak play too.
            exploration = ctypes.c_float(0.4 if random.random() < 0.15 else 0.04)
            goal = random.randint(1, 6) if seats == 2 and random.random() < 0.3 else -1
            done += self._library.play_round(
                ctypes.byref(shared),
                _address(start),
                random.getrandbits(31),
                exploration,
                goal,
                _address(positions[done:]),
                _address(targets[done:]),
            )
        return positions[:done], targets[:done]

    def legal_plays(self, position: Positions, low: int, high: int) -> Positions:
        """The position after each way to play the roll, some more than once."""
        after = np.empty(_MOST_PLAYS, POSITION)
        return after[: self._library.legal_plays(_address(position), low, high, _address(after))]

    def add_rows(self, table: Floats, indices: Integers, rows: Floats) -> None:
        """Adds `rows[i]` to each row of `table` that `indices[i]` names. All three must be contiguous."""
        self._library.add_rows(_address(table), _address(indices), _address(rows), *indices.shape)

    def sum_rows(self, table: Floats, indices: Integers) -> Floats:
        """The same as `table[indices].sum(axis=1)`, and several times as fast."""
        rows = np.zeros((len(indices), table.shape[1]), np.float32)
        self._library.sum_rows(_address(table), _address(indices), _address(rows), *indices.shape)
        return rows

    def adam(self, weights: Floats, gradient: Floats, mean: Floats, square: Floats, *rates: float) -> None:
        """Updates the weights and both averages. `rates` are the learning rate and the averages' decays."""
        arrays = map(_address, (weights, gradient, mean, square))
        self._library.adam(*arrays, weights.size, *map(ctypes.c_float, rates))


def _start_of_round(seats: int, random: Random) -> Positions:
    """The hawk's square and the colours are picked at random. A few rounds have other options."""
    columns = [0, 7, 1, 6, 2, 5, 3, 4]
    if random.random() < 0.1:
        random.shuffle(columns)
    colours = random.sample([columns[index : index + 2] for index in range(0, 8, 2)], colours_in_play(seats))
    pawns, teams = [ABSENT] * 8, [1] * 8
    for pick, colour in enumerate(colours):
        pawns[2 * pick : 2 * pick + 2] = [column * ROWS for column in colour]
        teams[2 * pick : 2 * pick + 2] = [pick % (seats - 1) + 1] * 2
    hawk = random.randrange(8) * ROWS + ROWS - 1
    turns = random.randint(1, 20) if random.random() < 0.12 else _USUAL_TURNS
    wait_on_line, sprint_jumps = random.random() < 0.06, random.random() < 0.06
    return np.array([(pawns, teams, hawk, 1, turns, wait_on_line, sprint_jumps)], POSITION)


def _address(array: NDArray[Any]) -> ctypes.c_void_p:
    return ctypes.c_void_p(array.ctypes.data)
