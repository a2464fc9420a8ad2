"""The smallest policy that can learn: a preference for each action, blind to the board."""

from pathlib import Path

import numpy as np

from referee.pettingzoo import Observation

WEIGHTS = Path(__file__).with_name("weights.npz")


class Policy:
    def __init__(self, seed: int = 0) -> None:
        self.random = np.random.default_rng(seed)
        self.tables: dict[str, np.ndarray] = {}
        if WEIGHTS.exists():
            with np.load(WEIGHTS) as saved:
                self.tables = dict(saved)

    def preferences(self, observation: Observation) -> np.ndarray:
        """Games and modes differ in their numbers of actions, so each number has its own table."""
        actions = len(observation["action_mask"])
        if str(actions) not in self.tables:
            self.tables[str(actions)] = np.zeros(actions)
        return self.tables[str(actions)]

    def chances(self, observation: Observation) -> tuple[np.ndarray, np.ndarray]:
        legal = np.flatnonzero(observation["action_mask"])
        liking = self.preferences(observation)[legal]
        odds = np.exp(liking - liking.max())
        return legal, odds / odds.sum()

    def act(self, observation: Observation) -> int:
        legal, chances = self.chances(observation)
        return int(self.random.choice(legal, p=chances))

    def reinforce(self, observation: Observation, action: int, step: float) -> None:
        legal, chances = self.chances(observation)
        self.preferences(observation)[legal] += step * ((legal == action) - chances)

    def save(self) -> None:
        np.savez_compressed(WEIGHTS, allow_pickle=False, **self.tables)
