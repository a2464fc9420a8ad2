"""Finds another history that a player cannot tell from the real one, for `referee games --test`.

Few of OpenSpiel's games can do this themselves. So one step of the history is changed at random, and the
result is kept if the player's text is the same after every step. That takes OpenSpiel's text on trust, and
puts to the test all else that the player is told: the tensor and the texts of the moves.
"""

from collections.abc import Sequence
from random import Random

from referee.games.openspiel.library import SpielGame, SpielState
from referee.games.openspiel.views import player_text

_ATTEMPTS = 6


def redraw(state: SpielState, player: int | None, random: Random) -> SpielState:
    """The state after another history, or the same state if none is found. A spectator is `None`."""
    game, history = state.get_game(), state.full_history()
    actions = [step.action for step in history]
    changeable = [index for index, step in enumerate(history) if step.player != player]
    real = _replay(game, actions, player)
    if real is None or not changeable:
        return state
    for _ in range(_ATTEMPTS):
        index = random.choice(changeable)
        changed = list(actions)
        changed[index] = random.choice(real.legal_actions[index])
        for later in range(index + 1, len(history)):
            if (history[later].player, actions[later]) == (history[index].player, changed[index]):
                changed[later] = actions[index]  # a card can be dealt only once, so the two change places
                break
        if changed != actions and (other := _replay(game, changed, player, like=real)):
            return other.state
    return state


class _Replay:
    """A history as it is played again, with all that one player has been told along the way."""

    def __init__(self, game: SpielGame, player: int | None) -> None:
        self.state: SpielState = game.new_initial_state()
        self.legal_actions: list[Sequence[int]] = []
        """For each step of the history, the actions that were legal."""
        self.seen: list[object] = []
        self._player = player
        game_type = game.get_type()
        self._sees_information_state = (
            game_type.provides_information_state_tensor and not game_type.provides_observation_tensor
        )
        """Whether the player's tensor is its information state, which may say more than its text."""

    def step(self, actions: Sequence[int]) -> bool:
        """Play the next step from that history. Returns whether it is legal."""
        state, first = self.state, len(self.legal_actions)
        if state.is_simultaneous_node():
            legal = [state.legal_actions(player) or [0] for player in range(state.num_players())]
        else:
            legal = [state.legal_actions()]
        chosen = actions[first : first + len(legal)]
        if len(chosen) < len(legal) or any(one not in own for one, own in zip(chosen, legal, strict=True)):
            return False
        if state.is_simultaneous_node():
            state.apply_actions(chosen)
        else:
            state.apply_action(chosen[0])
        self.legal_actions += legal
        self.seen.append(state.current_player())
        if self._player is not None and not state.is_chance_node():
            self.seen += [player_text(state, self._player), state.legal_actions(self._player)]
            if self._sees_information_state:
                self.seen.append(state.information_state_string(self._player))
        return True


def _replay(
    game: SpielGame, actions: Sequence[int], player: int | None, like: _Replay | None = None
) -> _Replay | None:
    """None if the history is not legal, or if the player can tell it from the one that it should be like."""
    replay = _Replay(game, player)
    while len(replay.legal_actions) < len(actions):
        known = len(replay.seen)
        if not replay.step(actions):
            return None
        if like and replay.seen[known:] != like.seen[known : len(replay.seen)]:
            return None
    return replay
