"""Each game's own pictures."""

from typing import Any, Protocol

from referee.match.record import Result
from referee.report.drawing import epervier, strategie
from referee.report.drawing.score_sheet import ScoreSheet


class TextRenderer(Protocol):
    def board(self, view: Any, /) -> str:
        """The position, in plain text."""

    def narrate(self, event: Any, /) -> str:
        """One event, as a sentence."""

    def score_sheet(self, result: Result, /) -> ScoreSheet:
        """What the game's details say of a finished match."""


TEXT_RENDERERS: dict[str, TextRenderer] = {"epervier": epervier, "strategie": strategie}
