"""Keeps the replay of a repeated game small."""

from referee.games.openspiel.corrections.correction import Correction

_ROUNDS_SHOWN = 10
_LINES_A_ROUND = 3


class RepeatedGame(Correction):
    """OpenSpiel's whole state lists every round so far, so a replay would grow with their number squared."""

    def view_text(self, text: str) -> str:
        lines_kept = _ROUNDS_SHOWN * _LINES_A_ROUND + 1  # the last line has the totals
        return "\n".join(text.rsplit("\n", lines_kept)[-lines_kept:])
