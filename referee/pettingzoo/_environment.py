"""A match of the real referee behind PettingZoo's turn-based interface."""

import secrets
from collections.abc import Mapping
from typing import Any

import numpy as np

try:
    from gymnasium import spaces
    from pettingzoo import AECEnv  # type: ignore[import-untyped]
    from pettingzoo.utils.wrappers import OrderEnforcingWrapper  # type: ignore[import-untyped]
except ModuleNotFoundError as error:
    if error.name not in ("gymnasium", "pettingzoo"):
        raise
    hint = "referee.pettingzoo.env needs an extra: pip install 'epervier-arena[pettingzoo]'"
    raise ModuleNotFoundError(hint, name=error.name) from None

from referee.game.registry import find_game
from referee.match.clock import TimeControl
from referee.pettingzoo._policy_bot import move_of
from referee.pettingzoo.encoding import Encoding, Observation, encoding_for_seat, rewards
from referee.sdk import Turn
from referee.sdk._in_process import new_match


def env(
    game: str, *, seats: int | None = None, options: Mapping[str, object] | None = None
) -> "AECEnv[str, Observation, int | None]":
    """A PettingZoo environment for the game, whose agents are `seat_1`, `seat_2` and so on.

    `seats` defaults to the fewest that the options allow.
    """
    return OrderEnforcingWrapper(_Environment(game, seats, options or {}))


class _Environment(AECEnv):  # type: ignore[misc]
    render_mode = None

    def __init__(self, game: str, seats: int | None, options: Mapping[str, object]) -> None:
        super().__init__()
        self._match = new_match(game, seats, options, 0, TimeControl())
        self._rules = rules = self._match.config.rules
        self._next_seed = secrets.randbits(64)
        self.metadata = {
            "name": f"{rules.name}_v{rules.version}",
            "render_modes": [],
            "is_parallelizable": False,
        }
        self._seats = {f"seat_{seat}": seat for seat in self._match.seats}
        self.possible_agents = list(self._seats)
        self._encodings = {agent: encoding_for_seat(self._match, seat) for agent, seat in self._seats.items()}
        self.observation_spaces = {
            agent: _space(seat_encoding) for agent, seat_encoding in self._encodings.items()
        }
        self.action_spaces = {
            agent: spaces.Discrete(seat_encoding.actions) for agent, seat_encoding in self._encodings.items()
        }

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Start a new match. With no seed, it uses the previous seed plus one.

        `options` is ignored: the game's options are those given to `env`.
        """
        seed = self._next_seed if seed is None else int(seed)
        self._next_seed = seed + 1
        self._match = new_match(self._rules.name, self._rules.seats, self._rules.options, seed, TimeControl())
        self.agents = list(self.possible_agents)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.agent_selection = self.agents[0]  # chance alone may end a match
        self._advance()

    def observe(self, agent: str) -> Observation:
        return self._encodings[agent].observation(self._turn(agent))

    def step(self, action: int | None) -> None:
        agent = self.agent_selection
        if self.terminations[agent]:
            self._was_dead_step(action)
            return
        self._match.answer(move_of(action, self.infos[agent]["moves"]), 0.0)
        self._advance()

    def render(self) -> None:
        """Do nothing. To watch a policy, enter it as a bot and use `referee replay`."""

    def close(self) -> None:
        """It holds nothing that needs closing."""

    def _advance(self) -> None:
        self._deciding = self._match.advance()
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        if self._deciding:
            agent = self.agent_selection = self.possible_agents[self._deciding - 1]
            self.infos[agent]["moves"] = self._encodings[agent].numbered(self._turn(agent))
            return
        self.rewards = dict(zip(self.agents, rewards(self._match.record().result, self._rules), strict=True))
        self.terminations = dict.fromkeys(self.agents, True)
        self._accumulate_rewards()

    def _turn(self, agent: str) -> Turn:
        """The agent's turn.

        It has moves only if the agent is deciding, since they would reveal hidden kinds.
        """
        seat, encoder = self._seats[agent], find_game(self._rules.name).encoder
        view: Any = {encoder.arm: encoder.view(self._match.observe(seat).view)}
        return Turn(view=view, moves=self._match.moves if seat == self._deciding else ())


def _space(seat_encoding: Encoding) -> spaces.Space[Any]:
    planes = spaces.Box(*seat_encoding.bounds, seat_encoding.shape, np.float32)
    return spaces.Dict(
        {"observation": planes, "action_mask": spaces.Box(0, 1, (seat_encoding.actions,), np.int8)}
    )
