"""OpenSpiel's games as arrays: its own tensor, and its own numbers for the actions."""

import math

import numpy as np

from referee.games.openspiel.rules import rules_class
from referee.games.openspiel.views import tensor_shape
from referee.inputs.errors import InputError
from referee.pettingzoo.encoding import Encoding, Planes
from referee.sdk import MatchStart, Turn, plain_data


class OpenSpielEncoding(Encoding):
    """The observations and action numbers of one seat, both of which its view holds."""

    bounds = (-math.inf, math.inf)

    def __init__(self, match: MatchStart) -> None:
        super().__init__(match)
        rules = rules_class(match.game.partition(":")[2]).configure_version(
            match.rules_version, plain_data(match.options), match.seats
        )
        self.shape = tuple(tensor_shape(rules.game))
        self.actions = rules.game.num_distinct_actions()
        if not self.shape:
            raise InputError(f"{rules.label} has no encoding as arrays, since OpenSpiel gives it no tensor")

    def planes(self, turn: Turn) -> Planes:
        """All zeros while there is nothing to see yet. A number that JSON cannot hold is 0 too."""
        if "tensor" not in turn.view.plain:
            return np.zeros(self.shape, np.float32)
        tensor = turn.view.plain.fields["tensor"].list_value.values
        return np.array([value.number_value for value in tensor], np.float32).reshape(self.shape)

    def numbered(self, turn: Turn) -> dict[int, str]:
        if not turn.moves:
            return {}
        actions = turn.view.plain.fields["actions"].list_value.values
        return {int(action.number_value): move for action, move in zip(actions, turn.moves, strict=True)}
