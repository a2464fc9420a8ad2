"""Finds another history that a player cannot tell from the real one, for `referee games --test`.

Few of OpenSpiel's games can do this themselves. So one secret step of the history is changed at random, and
the result is kept if the player's text is the same after every step. That takes OpenSpiel's text on trust,
and puts to the test all else that the player is told: the information state, the tensor, the events and the
texts of the moves.
"""

from collections.abc import Callable, Sequence
from random import Random

from referee.games.openspiel.corrections.correction import Correction
from referee.games.openspiel.library import SpielGame, SpielState
from referee.games.openspiel.views import player_text

_ATTEMPTS = 6

Knowledge = Callable[[SpielState], object]
"""What a viewer is known to learn from a state."""


def redraw(
    state: SpielState, secret_steps: Sequence[int], knowledge: Knowledge, random: Random
) -> list[int] | None:
    """The actions of another history, if one is found. `secret_steps` are the indexes that may change."""
    game, history = state.get_game(), state.full_history()
    actions = [step.action for step in history]
    real = _replay(game, actions, knowledge)
    if real is None or not secret_steps:
        return None
    for _ in range(_ATTEMPTS):
        index = random.choice(secret_steps)
        changed = list(actions)
        changed[index] = random.choice(real.legal_actions[index])
        for later in secret_steps:
            is_same_step = (history[later].player, actions[later]) == (history[index].player, changed[index])
            if later > index and is_same_step:
                changed[later] = actions[index]  # a card can be dealt only once, so the two change places
                break
        if changed != actions and _replay(game, changed, knowledge, like=real):
            return changed
    return None


def observed_by(player: int | None, correction: Correction) -> Knowledge:
    """Whose turn it is, and the player's text and legal actions. A spectator is `None`."""

    def knowledge(state: SpielState) -> object:
        if player is None or state.is_chance_node():
            return state.current_player()
        text, results = player_text(state, player), correction.public_results(state)
        return state.current_player(), text, results, state.legal_actions(player)

    return knowledge


class _Replay:
    """A history as it is played again, with all that one viewer has learnt along the way."""

    def __init__(self, game: SpielGame, knowledge: Knowledge) -> None:
        self.state: SpielState = game.new_initial_state()
        self.legal_actions: list[Sequence[int]] = []
        """For each step of the history, the actions that were legal."""
        self.seen: list[object] = []
        self._knowledge = knowledge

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
        self.seen.append(self._knowledge(state))
        return True


def _replay(
    game: SpielGame, actions: Sequence[int], knowledge: Knowledge, like: _Replay | None = None
) -> _Replay | None:
    """None if the history is not legal, or if the viewer can tell it from the one that it should be like."""
    replay = _Replay(game, knowledge)
    while len(replay.legal_actions) < len(actions):
        known = len(replay.seen)
        if not replay.step(actions):
            return None
        if like and replay.seen[known:] != like.seen[known : len(replay.seen)]:
            return None
    return replay
