"""Gives each of OpenSpiel's numbered actions a text that no other action of the position has."""

from collections import Counter
from collections.abc import Sequence

from referee.games.openspiel.corrections.correction import Correction
from referee.games.openspiel.library import SpielState


def name_actions(
    state: SpielState, player: int, actions: Sequence[int], correction: Correction
) -> dict[str, int]:
    """Each action by its text, in OpenSpiel's order."""
    texts = [" ".join(state.action_to_string(player, action).split()) for action in actions]
    return distinct_texts(correction.move_texts(texts), actions)


def distinct_texts(texts: Sequence[str], actions: Sequence[int]) -> dict[str, int]:
    """A text that is empty, or that several actions share, gets the action's number, as in `Pass #3`."""
    named = dict(zip(texts, actions, strict=True))
    if len(named) == len(actions) and "" not in named:
        return named
    uses = Counter(texts)
    numbered = [f"{text} #{action}".lstrip() for text, action in zip(texts, actions, strict=True)]
    named = {
        text if text and uses[text] == 1 else with_number: action
        for text, with_number, action in zip(texts, numbered, actions, strict=True)
    }
    if len(named) == len(actions):
        return named
    # One of the game's own texts looks like a numbered one, so all are numbered.
    return dict(zip(numbered, actions, strict=True))
