"""Each game's own pictures."""

from typing import Any, Protocol

from rich.console import RenderableType

from referee.match.record import Result
from referee.report.drawing import epervier, strategie


class Artist(Protocol):
    def board(self, view: Any, /) -> str:
        """The position, in plain text."""

    def narrate(self, event: Any, /) -> str:
        """One event, as a sentence."""

    def score_sheet(self, result: Result, /) -> RenderableType:
        """What the game's details say of a finished match."""


ARTISTS: dict[str, Artist] = {"epervier": epervier, "strategie": strategie}
