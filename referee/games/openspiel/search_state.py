"""An OpenSpiel match that is played in turns, with nothing that a search has no use for."""

from collections.abc import Sequence

from referee.game.contract import Chance, Observation, Outcome, State
from referee.games.openspiel.corrections.correction import Correction
from referee.games.openspiel.library import SpielState

_CHANCE = -1
"""OpenSpiel's number for the player who draws a chance. Its end of the match has a lower one."""


class SearchState(State):
    """Its steps are the numbers of OpenSpiel's actions, since texts would take most of a move's time."""

    def __init__(
        self, original: State, state: SpielState, correction: Correction, decisions_left: int
    ) -> None:
        self.sides, self.forfeits = original.sides, dict(original.forfeits)
        self.spiel_state = state.clone()
        self._correction = correction
        self._decisions_left = decisions_left
        self._prepare_step()

    def moves(self) -> Sequence[str]:
        return [*map(str, self._correction.legal_actions(self.spiel_state, self.seat - 1))]

    def play(self, move: str) -> None:
        self.spiel_state.apply_action(int(move))
        self._decisions_left -= 1
        self._prepare_step()

    def resolve(self, outcome: str) -> None:
        self.spiel_state.apply_action(int(outcome))
        self._prepare_step()

    def observe(self, viewer: int, events_seen: int = 0) -> Observation:
        raise TypeError("a copy for a search cannot be observed")

    def outcome(self) -> Outcome:
        return Outcome.from_scores(self._correction.returns(self.spiel_state.returns()))

    def copy_for_search(self) -> "SearchState":
        return SearchState(self, self.spiel_state, self._correction, self._decisions_left)

    def _prepare_step(self) -> None:
        player = self.spiel_state.current_player()
        self.seat = player + 1 if player >= 0 and self._decisions_left > 0 else 0
        self.chance = None
        if player == _CHANCE:
            actions, weights = zip(*self.spiel_state.chance_outcomes(), strict=True)
            self.chance = Chance("", [*map(str, actions)], weights)
