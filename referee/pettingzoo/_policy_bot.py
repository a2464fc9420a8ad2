"""The adapter that lets a policy trained in the environments play as a bot."""

from abc import abstractmethod
from typing import SupportsIndex

from referee.pettingzoo.encoding import Encoding, Observation, encoding_of
from referee.sdk import Bot, Turn


class PolicyBot(Bot):
    """A bot that plays by a policy.

    Write `act`, then call `run`. It gets the same observations as in `env`.
    """

    _encoding: Encoding | None = None

    @abstractmethod
    def act(self, observation: Observation) -> SupportsIndex:
        """Return an action that `observation["action_mask"]` allows."""

    def choose(self, turn: Turn) -> str:
        if self._encoding is None or self._encoding.match is not self.match:
            self._encoding = encoding_of(self.match)
        return move_of(self.act(self._encoding.observation(turn)), self._encoding.numbered(turn))


def move_of(action: SupportsIndex | None, moves: dict[int, str]) -> str:
    if action is None or (move := moves.get(int(action))) is None:
        raise ValueError(f"the action mask does not allow action {action}")
    return move
