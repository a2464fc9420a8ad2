"""One match: playing it, and reading what happened in it."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, TextIO, Unpack

from referee.api._arguments import MatchKeys, StrPath, print_notice
from referee.inputs.errors import InputError
from referee.inputs.values import quote
from referee.match import dice
from referee.match.config import MatchConfig
from referee.match.record import PlayedBy, Record, Result
from referee.models.ledger import Ledger
from referee.report.caveats import describe_caveats
from referee.report.files import write_text
from referee.report.terminal.matches import plain_console, show_match
from referee.runtime.event_loop import run_to_completion
from referee.runtime.sandbox import this_system
from referee.runtime.sandbox_check import check_sandbox
from referee.tournament.held_threads_notice import HeldThreadsNotice
from referee.tournament.model_budget import read_budget
from referee.tournament.players import config_for_players, configs_from, find_players
from referee.tournament.single_match import SingleMatch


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


class MatchSummary:
    """How a match ended. Each tuple has one item for each seat, seat 1 first."""

    def __init__(self, result: Result) -> None:
        self._result = result
        self.id: str = result.id
        self.game: str = result.game
        self.deal: int = result.deal
        self.bots: tuple[str, ...] = result.bots
        self.ranks: tuple[int, ...] = result.ranks
        """From 1. Ties rank 1, 1, 3."""
        self.payoffs: tuple[float, ...] | None = result.payoffs
        """What each seat won or lost, or None in a game that has no payoffs."""
        self.opening: str = result.opening
        """The name of the position that it started from, or "" if it has none."""
        self.ending: str = result.ending
        """Why it ended, such as "checkmate", "resignation" or "time"."""
        self.resigned: tuple[int, ...] = result.resigned
        """The seats that resigned, with their allies."""
        self.details: Mapping[str, Any] = result.details
        """The game's own figures."""
        self.faults: tuple[Fault, ...] = tuple(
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

    def save(self, path: StrPath) -> None:
        """Write a file that `referee verify`, `referee replay` and `open_record` read."""
        from referee.match.record_file import write_record  # it is slow to import

        write_text(Path(path), write_record(self._record))

    def show(self) -> None:
        """Print the score sheet, as `referee match` does."""
        show_match(plain_console(), self._record.scheduled.config.rules, self._result)


def play_match(
    game: str,
    bots: Sequence[StrPath],
    *,
    seed: int | str | None = None,
    in_order: bool = False,
    start: StrPath | None = None,
    traffic: TextIO | None = None,
    on_notice: Callable[[str], None] = print_notice,
    **keys: Unpack[MatchKeys],
) -> MatchRecord:
    """Play one match between bot processes, as `referee match` does.

    `bots` are built-in names, folders, zips or variants. With `in_order` they are seated as listed, with no
    seating roll. `start` is what `--from` takes, and must name one position. Every message is written to
    `traffic`. `keys` are those of a tournament file.
    """
    matches = prepare_matches(game, bots, seed, in_order, start, traffic, on_notice, keys)
    if len(matches) > 1:
        raise InputError(f"start: names {len(matches)} positions, and a match begins at one")
    return matches[0]()


def prepare_matches(
    game: str,
    bots: Sequence[StrPath],
    seed: int | str | None,
    in_order: bool,
    start: StrPath | None,
    traffic: TextIO | None,
    on_notice: Callable[[str], None],
    keys: MatchKeys,
    trusts_last_trial: bool = False,
) -> list[Callable[[], MatchRecord]]:
    """A function that plays the match, or one for each position that `start` names.

    With `trusts_last_trial` the sandbox is not tried again, which would take a tenth of a quick match's time.
    """
    if trusts_last_trial:
        this_system().trusts_last_trial = True
    if isinstance(bots, str | os.PathLike):
        raise InputError(f'bots: must be a list such as ["greedy", "random"], not {quote(bots)}')
    players = find_players([os.fspath(bot) for bot in bots], game, on_notice, keys)
    if start:
        configs = configs_from(os.fspath(start), game, players, keys, on_notice)
    else:
        configs = [config_for_players(game, players, keys)]
    check_sandbox(configs[0].limits, players, on_notice)
    used_seed = dice.draw_seed() if seed in (None, "") else str(seed)

    held_threads, ledger = HeldThreadsNotice(on_notice), Ledger(read_budget(keys))

    def play(config: MatchConfig) -> MatchRecord:
        single = SingleMatch(config, traffic, ledger=ledger, notify=on_notice)
        record = run_to_completion(single.play(players, used_seed, in_order))
        if record.result.was_stalled:
            on_notice(*describe_caveats(unsandboxed=0, stalled=1))
        held_threads.tell(record.held_bots)
        return MatchRecord(record, used_seed)

    return [partial(play, config) for config in configs]


def open_record(path: StrPath) -> MatchRecord:
    """Read a record's file, and verify it."""
    from referee.store.record_lookup import load_record

    return MatchRecord(load_record(Path(path)))
