"""What happened in one match."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import orjson

from referee.api._arguments import StrPath, check_number
from referee.api._signatures import checked
from referee.game.registry import find_game
from referee.inputs.errors import InputError
from referee.match.record import PlayedBy, Record, Result
from referee.match.replay import states
from referee.report.files import write_text
from referee.report.terminal.matches import plain_console, show_match


@dataclass(frozen=True)
class Fault:
    """Something that a bot did wrong in a match."""

    seat: int
    bot: str
    reason: str
    """`timeout`, `illegal`, `malformed`, `crash`, `no-start`, `memory` or `processes`."""
    detail: str
    """A sentence that says what happened."""
    forfeit: bool
    stderr: str
    """The last that the bot wrote to its log."""
    replay_step: int = 0
    """The step that was due, as `referee replay --step` and `Move.step` count."""


@dataclass(frozen=True)
class Move:
    """A move that a bot chose."""

    step: int
    """Its place in the match, counted from 1 as `referee replay` counts."""
    seat: int
    move: str
    ms: float


@dataclass(frozen=True)
class Log:
    """What a bot wrote to its log during one step."""

    step: int
    seat: int
    text: str


@dataclass(frozen=True)
class Annotation:
    """What a bot said of the move that it chose at a step."""

    step: int
    seat: int
    evaluation: float | None
    depth: int | None
    note: str
    marks: tuple[str, ...]
    reasoning: str


@dataclass(init=False, repr=False, eq=False)
class MatchSummary:
    """How a match ended. `bots`, `ranks` and `payoffs` have one item for each seat, seat 1 first.

    It is a dataclass so that pandas makes a column of each field.
    """

    id: str
    game: str
    deal: int
    bots: tuple[str, ...]
    ranks: tuple[int, ...]
    """From 1. Ties rank 1, 1, 3."""
    winner: str | None
    """The bot that ranked first, or None if all the seats or several bots did, or none."""
    payoffs: tuple[float, ...] | None
    """What each seat won or lost, or None in a game that has no payoffs."""
    ending: str
    """Why it ended, such as "checkmate", "resignation" or "time"."""
    decisions: int
    """How many moves the bots chose."""
    opening: str
    """The name of the position that it started from, or "" if it has none."""
    resigned: tuple[int, ...]
    """The seats that resigned, with their allies."""
    details: Mapping[str, Any]
    """The game's own figures."""
    faults: tuple[Fault, ...]

    def __init__(self, result: Result) -> None:
        self._result = result
        self.id = result.id
        self.game = result.game
        self.deal = result.deal
        self.bots = result.bots
        self.ranks = result.ranks
        first = {bot for bot, rank in zip(result.bots, result.ranks, strict=True) if rank == 1}
        self.winner = first.pop() if len(first) == 1 and max(result.ranks) > 1 else None
        self.payoffs = result.payoffs
        self.ending = result.ending
        self.decisions = result.decisions
        self.opening = result.opening
        self.resigned = result.resigned
        self.details = result.details
        self.faults = tuple(
            Fault(
                f.seat, result.bots[f.seat - 1], f.reason.value, f.detail, f.forfeit, f.stderr, f.replay_step
            )
            for f in result.faults
        )

    def to_json(self) -> dict[str, Any]:
        """The match as a line of `matches.jsonl` has it."""
        return self._result.to_json()

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.id} {self.game} bots={self.bots} ranks={self.ranks}>"

    def _repr_html_(self) -> str:
        from referee.report.notebook import result_html  # it loads all that a tournament's results need

        return result_html(self._result)


class MatchRecord(MatchSummary):
    """A whole match, with its moves."""

    def __init__(self, record: Record, seed: str | None = None) -> None:
        super().__init__(record.result)
        self._record = record
        self.seed: str | None = seed
        """From `play_match`, the seed that gives these dice again. Otherwise None."""
        self.moves: tuple[Move, ...] = tuple(
            Move(number, step.seat, step.text, step.ms)
            for number, step in enumerate(record.history, 1)
            if step.by is PlayedBy.BOT
        )
        self.steps: int = len(record.history)
        """How many steps it has. Rolls and forced moves are steps too."""
        self.logs: tuple[Log, ...] = tuple(
            Log(record.replay_step_of(entry), entry.seat, entry.shown_in("en")) for entry in record.logs
        )
        self.annotations: tuple[Annotation, ...] = tuple(
            Annotation(index + 1, record.history[index].seat, **said._asdict())
            for index, said in sorted(record.annotations.items())
        )
        self._views_by_seat: dict[int, list[bytes]] = {}

    @checked
    def view(self, seat: int, step: int | None = None) -> dict[str, Any]:
        """What the seat could see before that step, as a turn's `view` has it. By default, at the end."""
        check_number("seat", seat, 1, len(self.bots))
        step = self.steps + 1 if step is None else step
        check_number("step", step, 1, self.steps + 1)
        if seat not in self._views_by_seat:
            encoder = find_game(self.game).encoder
            views = (
                {encoder.arm: encoder.view(state.observe(seat).view)} for _, state in states(self._record)
            )
            self._views_by_seat[seat] = [orjson.dumps(view) for view in views]
        view: dict[str, Any] = orjson.loads(self._views_by_seat[seat][step - 1])
        return view

    @checked
    def save(self, path: StrPath) -> None:
        """Write a file that `referee verify`, `referee replay` and `open_record` read."""
        from referee.match.record_file import write_record  # it is slow to import

        if Path(path).is_dir():
            raise InputError(f"{Path(path)}: this is a folder; name a file")
        try:
            write_text(Path(path), write_record(self._record))
        except (FileExistsError, NotADirectoryError):
            raise InputError(f"{Path(path).parent}: this is not a folder") from None

    def show(self) -> None:
        """Print the score sheet, as `referee match` does."""
        show_match(plain_console(), self._record.scheduled.config.rules, self._result)

    def _repr_html_(self) -> str:
        from referee.report.notebook import record_html

        return record_html(self._record)
