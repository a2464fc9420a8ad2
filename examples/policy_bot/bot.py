"""Enters the policy as a bot. Until `train.py` has run, it plays at random."""

import numpy as np
from policy import Policy

from referee.pettingzoo import Observation, PolicyBot
from referee.sdk import MatchStart


class Trained(PolicyBot):
    def __init__(self) -> None:
        self.policy = Policy()

    def on_match_start(self, match: MatchStart) -> None:
        self.policy.random = np.random.default_rng(match.seed)

    def act(self, observation: Observation) -> int:
        return self.policy.act(observation)


if __name__ == "__main__":
    Trained().run()
