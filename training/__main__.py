"""Trains one of the two networks from random weights: `python -m training two_seats --minutes 30`."""

import argparse
import time
from pathlib import Path
from random import Random

import numpy as np

from referee.games.epervier import expert
from referee.games.epervier.expert.network import OUTPUTS, TEAMS, Network
from training.learner import Learner
from training.self_play import POSITION, SelfPlay

_TEAMS_OF = {"two_seats": 1, "more_seats": TEAMS}
_NEW_POSITIONS = 4096
"""How many positions are played before the network learns again."""
_REMEMBERED_POSITIONS = 400_000
_BATCH, _BATCHES = 512, 64
_FIRST_RATE, _LAST_RATE = 1.2e-3, 1e-5
_SLOWING_SHARE = 0.3
"""The learning rate falls from the first to the last during this last share of the time."""
_REPORT_SECONDS = 30


def train(teams: int, minutes: float, seed: int, path: Path) -> None:
    """Plays and learns in turn until the time is up, and saves the weights at each report."""
    self_play, random, generator = SelfPlay(), Random(seed), np.random.default_rng(seed)
    learner = Learner(teams, self_play, generator)
    positions = np.zeros(_REMEMBERED_POSITIONS, POSITION)
    targets = np.zeros((_REMEMBERED_POSITIONS, OUTPUTS), np.float32)
    began = reported = time.monotonic()
    played, progress = 0, 0.0
    while progress < 1:
        new_positions, new_targets = self_play.play(Network(learner.weights), _NEW_POSITIONS, random)
        places = np.arange(played, played + len(new_positions)) % _REMEMBERED_POSITIONS
        positions[places], targets[places] = new_positions, new_targets
        played += len(new_positions)

        # Early targets are soon out of date, so only the latest fifth of all that was played is used.
        recent = min(max(played // 5, _NEW_POSITIONS), _REMEMBERED_POSITIONS)
        batches = (played - 1 - generator.integers(recent, size=(_BATCHES, _BATCH))) % _REMEMBERED_POSITIONS
        rate = _LAST_RATE + (_FIRST_RATE - _LAST_RATE) * min((1 - progress) / _SLOWING_SHARE, 1)
        errors = [learner.learn(positions[batch], targets[batch], rate) for batch in batches]

        now = time.monotonic()
        progress = (now - began) / (60 * minutes)
        if now - reported >= _REPORT_SECONDS or progress >= 1:
            reported = now
            learner.weights.save(path)
            print(
                f"{path.stem}: {(now - began) / 60:.1f} minutes ({time.process_time() / 60:.1f} on a core),",
                f"{played:,} positions, error {np.mean(errors) ** 0.5:.4f} points",
                flush=True,
            )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    parser.add_argument("network", choices=_TEAMS_OF)
    parser.add_argument("--minutes", type=float, required=True, help="how long to train")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--out", type=Path, default=Path(expert.__file__).parent, help="the weights' folder")
    given = parser.parse_args()
    train(_TEAMS_OF[given.network], given.minutes, given.seed, given.out / f"{given.network}.npz")
