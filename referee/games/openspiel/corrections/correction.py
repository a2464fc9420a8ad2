"""The places where the referee can put one of OpenSpiel's games right."""

from collections.abc import Sequence

from referee.games.openspiel.library import SpielState, without_colours


class Correction:
    """Changes nothing. A game that needs a correction overrides some of the methods."""

    version = 1
    """The version of the rules. It rises with a correction that can change the course of a match."""

    gives_history = True
    """Whether a seat's view lists every step so far, if the game has no secrets."""

    def legal_actions(self, state: SpielState, player: int) -> Sequence[int]:
        actions: Sequence[int] = state.legal_actions(player)
        return actions

    def move_texts(self, texts: list[str]) -> list[str]:
        return texts

    def view_text(self, text: str) -> str:
        """The text of a seat's view, or of the whole state."""
        return text

    def information_state(self, state: SpielState, player: int) -> str | None:
        """None if the game has none."""
        if not state.get_game().get_type().provides_information_state_string:
            return None
        return without_colours(state.information_state_string(player))

    def public_results(self, state: SpielState) -> object:
        """What `information_state` adds that follows from secrets, and is rightly known to all."""
        return None

    def tensor(self, tensor: list[float]) -> list[float]:
        return tensor

    def returns(self, returns: list[float]) -> list[float]:
        return returns
