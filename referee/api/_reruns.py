"""Sending a stored match to a bot again."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TextIO

from referee.api._arguments import StrPath, ignore, print_notice
from referee.api._bots import GivenBot, bot_text
from referee.api._signatures import checked
from referee.authoring.rerun import (
    ChangedMove,
    SeatRerun,
    choose_seat,
    choose_seat_at,
    rerun_config,
    wrapping_for,
)
from referee.inputs.errors import located
from referee.runtime.event_loop import run_to_completion
from referee.runtime.sandbox_check import check_sandbox
from referee.runtime.wrapping.seats import wrapped_seat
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
    answer: str | None = None
    """The bot's move at the `step` that was given."""
    files: tuple[Path, ...] = ()
    """What the bot and its wrapper wrote, if it ran `under` one."""


@checked
def rerun(
    path: StrPath,
    match_id: str | None = None,
    *,
    bot: GivenBot,
    seat: int | None = None,
    step: int | None = None,
    under: str | Sequence[str] | None = None,
    sandbox: str | None = None,
    traffic: TextIO | None = None,
    on_change: Callable[[ChangedMove], None] = ignore,
    on_log: Callable[[str], None] = ignore,
    on_notice: Callable[[str], None] = print_notice,
) -> Rerun:
    """Send one seat's messages from a stored match to a bot again, as `referee rerun` does.

    `path` is a record, or a results folder of which `match_id` picks one match. `on_change` is given each
    move that the bot now answers differently, and `on_log` what it writes to its log. The rerun ends
    after `step`. `under` is a command to run the bot under, such as "valgrind".
    """
    record = load_record(Path(path), match_id)
    (player,) = find_players([bot_text(bot)], record.result.game, on_notice)
    if step is None:
        number = choose_seat(record.result, seat, player.name)
    else:
        number = choose_seat_at(record, step, seat, player.name)
    config = rerun_config(record.scheduled.config, player, sandbox)
    single = SingleMatch(config, traffic, on_log, secrets=(Path(path),))
    if under is not None:
        with located("--under: "):
            wrapping = wrapping_for(player, under, step is not None, sandbox and config.limits.sandbox)
        single = replace(single, make_seat=partial(wrapped_seat, wrapping))
    check_sandbox(config.limits, [player], on_notice)
    sent = SeatRerun(record, number, step, on_change, on_notice)
    run_to_completion(sent.run(single, player))
    found = Rerun(number, tuple(sent.changes), answer=sent.answer, files=tuple(sent.files))
    if (fault := sent.fault) is None:
        return found
    return replace(found, fault=f"{fault.violation.reason}: {fault.violation.detail}", fault_step=fault.step)
