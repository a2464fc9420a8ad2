"""A game in words: its positions, its events and its results. The defaults suit any game."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

from referee.game.contract import Json


class ScoreSheet(NamedTuple):
    """A finished match as a small table, which the terminal and the workbook both show."""

    header: Sequence[str]
    rows: Sequence[Sequence[str | int | float]]
    footer: Sequence[str | int] = ()
    caption: str = ""


class FinishedMatch(Protocol):
    """The part of a match's result that a score sheet is made from."""

    @property
    def bots(self) -> Sequence[str]: ...
    @property
    def ranks(self) -> Sequence[int]: ...
    @property
    def payoffs(self) -> Sequence[float] | None: ...
    @property
    def forfeits(self) -> Sequence[int]: ...
    @property
    def withdrawn(self) -> Sequence[int]: ...
    @property
    def details(self) -> Json: ...


class ShownMove(NamedTuple):
    """A move as a page shows it, and as a person plays it."""

    label: str
    """The move in words."""
    squares: Sequence[str] = ()
    """The squares that a person clicks for it, in order. A move with none is a button."""
    kind: str = ""
    """What sort of move it is. It is the style of the mark on its last square, and a key of `[targets]`."""
    badge: str = ""
    """A few characters to write on that mark."""
    needs_button: bool = False
    """Whether clicking its squares only offers it as a button, so that no stray click plays it."""
    warning: str = ""
    """If there is one, the person must confirm the move after reading it."""
    palette_item: str = ""
    """For a move that places something: what it places, which the person picks before the square."""
    priority: int = 0
    """Of several moves with the same squares, the highest is offered first and gives the square its mark."""


@dataclass(frozen=True)
class Narrator:
    """What is needed to put an event into words for one reader."""

    language: str
    words: Json
    """The game's translations in that language."""
    players: Sequence[str] = ()
    """What to call each seat. Without these, seats go by their numbers."""
    view: Json | None = None
    """What the reader sees just after the event, where that is known."""

    def name(self, seat: int) -> str:
        return self.players[seat - 1] if self.players else f"seat {seat}"

    def sentence(self, template: str, *values: object) -> str:
        """The template with its values filled in. A player's own name keeps its letter case."""
        text = template.format(*values)
        return text if self.players else text[:1].upper() + text[1:]


class TextRenderer:
    """Writes views and events, in the form in which bots receive them, as text."""

    def board(self, view: Json) -> str:
        return "\n".join(_lines(view))

    def narrate(self, event: Json, narrator: Narrator) -> str:
        """One sentence, for the terminal and for the pages alike."""
        return "; ".join(_lines(event))

    def narrate_change(self, before: Json, narrator: Narrator) -> list[str]:
        """Sentences for what no event tells, but the reader sees between `before` and `narrator.view`."""
        return []

    def show_move(self, move: str, view: Json, narrator: Narrator) -> ShownMove:
        """`view` is what the seat that makes the move sees before it."""
        return ShownMove(move)

    def explain_turn(self, view: Json, narrator: Narrator) -> str:
        """A sentence that tells a person what there is to do now."""
        return ""

    def is_minor(self, event: Json) -> bool:
        """Whether pages leave the event out, having room for only a few."""
        return False

    def score_sheet(self, match: FinishedMatch) -> ScoreSheet:
        """The ranks and any payoffs, with a column for each other detail that has a value for each seat."""
        seats = range(len(match.bots))
        by_seat = {k: v for k, v in match.details.items() if isinstance(v, list) and len(v) == len(seats)}
        others = {key: value for key, value in match.details.items() if key not in by_seat}
        if match.payoffs:
            payoffs = list(match.payoffs)
            unlike_payoffs = {key: values for key, values in by_seat.items() if values != payoffs}
            by_seat = {"payoff": [_rounded(payoff) for payoff in payoffs]} | unlike_payoffs
        rows = [
            [
                seat + 1,
                match.bots[seat],
                match.ranks[seat],
                *(_cell(values[seat]) for values in by_seat.values()),
            ]
            for seat in seats
        ]
        headings = [key.replace("_", " ").capitalize() for key in by_seat]
        return ScoreSheet(["Seat", "Bot", "Rank", *headings], rows, caption="; ".join(_lines(others)))


def _lines(data: Json) -> Iterator[str]:
    """A line for each key. Text of several lines, or a list of texts, goes below its key."""
    for key, value in data.items():
        if isinstance(value, list | tuple) and value and all(isinstance(item, str) for item in value):
            value = "\n".join(value)
        text = str(_cell(value)).rstrip("\n")
        yield f"{key}:\n{text}" if "\n" in text else f"{key}: {text}"


def _rounded(payoff: float) -> int | float:
    return int(payoff) if payoff == int(payoff) else round(payoff, 4)


def _cell(value: Any) -> str | int | float:
    is_plain = isinstance(value, str | int | float) and not isinstance(value, bool)
    return value if is_plain else json.dumps(value, ensure_ascii=False)
