"""Trains the policy by self-play, with REINFORCE: `python train.py GAME MATCHES`."""

import sys

from policy import Policy

from referee.pettingzoo import Observation, env

LEARNING_RATE = 0.2


def train(game: str, matches: int) -> None:
    policy, table = Policy(), env(game)
    for seed in range(matches):
        table.reset(seed=seed)
        played: dict[str, list[tuple[Observation, int]]] = {agent: [] for agent in table.agents}
        for agent in table.agent_iter():
            observation, reward, over, _, _ = table.last()
            if over:
                for seen, action in played[agent]:
                    policy.reinforce(seen, action, LEARNING_RATE * reward)
                table.step(None)
            else:
                action = policy.act(observation)
                played[agent].append((observation, action))
                table.step(action)
    policy.save()


if __name__ == "__main__":
    train(sys.argv[1], int(sys.argv[2]))
