"""Each game's own pictures."""

from typing import Any, Protocol

from referee.match.record import Result
from referee.report.drawing import epervier, strategie
from referee.report.drawing.sheet import Sheet


class Artist(Protocol):
    def board(self, view: Any, /) -> str:
        """The position, in plain text."""

    def narrate(self, event: Any, /) -> str:
        """One event, as a sentence."""

    def score_sheet(self, result: Result, /) -> Sheet:
        """What the game's details say of a finished match."""


ARTISTS: dict[str, Artist] = {"epervier": epervier, "strategie": strategie}
