"""Keeps a secret that the information state of Dark Hex gives away."""

import re

from referee.games.openspiel.corrections.correction import Correction
from referee.games.openspiel.library import SpielState


class DarkHex(Correction):
    """A line below the board counts both players' attempts, so it tells how many of the opponent's failed."""

    def information_state(self, state: SpielState, player: int) -> str:
        return re.sub(r"\n\d+\n", "\n", state.information_state_string(player))
