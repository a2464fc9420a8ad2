"""Sending a stored match to a bot again."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TextIO

from referee.api._arguments import StrPath, ignore, print_notice
from referee.authoring.rerun import ChangedMove, choose_seat, rerun_config, rerun_seat
from referee.runtime.event_loop import run_to_completion
from referee.runtime.sandbox_check import check_sandbox
from referee.store.record_lookup import load_record
from referee.tournament.players import find_players
from referee.tournament.single_match import SingleMatch

__all__ = ["ChangedMove", "Rerun", "rerun"]


@dataclass(frozen=True)
class Rerun:
    """What `rerun` found."""

    seat: int
    changes: tuple[ChangedMove, ...]
    fault: str | None = None
    """The reason and the detail of the fault that ended the rerun, if there was one."""
    fault_step: int | None = None


def rerun(
    path: StrPath,
    match_id: str | None = None,
    *,
    bot: StrPath,
    seat: int | None = None,
    sandbox: str | None = None,
    traffic: TextIO | None = None,
    on_change: Callable[[ChangedMove], None] = ignore,
    on_log: Callable[[str], None] = ignore,
    on_notice: Callable[[str], None] = print_notice,
) -> Rerun:
    """Send one seat's messages from a stored match to a bot again, as `referee rerun` does.

    `path` is a record, or a results folder of which `match_id` picks one match. `on_change` is given each
    move that the bot now answers differently, and `on_log` what it writes to its log.
    """
    record = load_record(Path(path), match_id)
    (player,) = find_players([os.fspath(bot)], record.result.game, on_notice)
    number = choose_seat(record.result, seat, player.name)
    config = rerun_config(record.scheduled.config, player, sandbox)
    check_sandbox(config.limits, [player], on_notice)
    changes = []

    def add(change: ChangedMove) -> None:
        changes.append(change)
        on_change(change)

    single = SingleMatch(config, traffic, on_log, secrets=(Path(path),))
    if (fault := run_to_completion(rerun_seat(single, record, number, player, add))) is None:
        return Rerun(number, tuple(changes))
    return Rerun(number, tuple(changes), f"{fault.violation.reason}: {fault.violation.detail}", fault.step)
