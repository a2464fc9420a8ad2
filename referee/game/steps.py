"""A step of a match is a seat's move or the outcome of a chance. These treat the two alike."""

from collections.abc import Sequence

from referee.game.contract import State


def options_of_step(state: State) -> Sequence[str]:
    """The texts that the next step can have. There are none once the match is over."""
    if chance := state.chance:
        weights = chance.weights
        return [text for index, text in enumerate(chance.outcomes) if weights is None or weights[index]]
    return state.moves() if state.seat else ()


def play_step(state: State, text: str) -> None:
    if state.chance:
        state.resolve(text)
    else:
        state.play(text)
