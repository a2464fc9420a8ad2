"""Keeps the replay and the views of a repeated game small."""

from referee.games.openspiel.corrections.correction import Correction

_ROUNDS_SHOWN = 10
_LINES_A_ROUND = 3
_MOST_ROUNDS_WITH_HISTORY = 1000
"""A bot is charged for reading each view. In a longer game it has only the events, which come once."""


class RepeatedGame(Correction):
    """OpenSpiel's whole state lists every round so far, so a replay would grow with their number squared."""

    def __init__(self, rounds: int) -> None:
        self.gives_history = rounds <= _MOST_ROUNDS_WITH_HISTORY

    def view_text(self, text: str) -> str:
        lines_kept = _ROUNDS_SHOWN * _LINES_A_ROUND + 1  # the last line has the totals
        return "\n".join(text.rsplit("\n", lines_kept)[-lines_kept:])
