"""`referee rerun`."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

import click

from referee.cli.flags import PATH, sandbox_flag, traffic_flag
from referee.cli.output import echo_log, notify
from referee.inputs.text import printable

if TYPE_CHECKING:
    from referee.match.limits import SandboxSetting


@click.command()
@click.argument("path", type=PATH)
@click.argument("match_id", required=False, metavar="[ID]")
@click.option("--bot", required=True, metavar="BOT", help="The bot to run, or manual to start it by hand.")
@click.option(
    "--seat",
    type=int,
    metavar="N",
    help="The seat to replay.  [default: that bot's, or the first that faulted]",
)
@sandbox_flag
@traffic_flag
def rerun(
    path: Path,
    match_id: str | None,
    bot: str,
    seat: int | None,
    sandbox: "SandboxSetting | None",
    traffic: TextIO | None,
) -> int:
    """Send one seat's messages from a stored match to a bot again, with no clock.

    PATH is a record, or a results folder followed by a match's ID. Exits with 1 if the bot faults.
    """
    from referee.authoring.rerun import ChangedMove, choose_seat, rerun_seat
    from referee.build.sources import Source
    from referee.runtime.event_loop import run_to_completion
    from referee.runtime.sandbox_check import check_sandbox
    from referee.store.record_lookup import load_record
    from referee.tournament.players import find_players
    from referee.tournament.single_match import SingleMatch

    changes = []

    def show(change: ChangedMove) -> None:
        changes.append(change)
        click.echo(f"Step {change.step}: it answers {change.answered}; the record has {change.recorded}")

    record = load_record(path, match_id)
    (player,) = find_players([bot], record.result.game, notify)
    number, config = choose_seat(record.result, seat, player.name), record.scheduled.config
    if not sandbox and config.limits.sandbox == "off" and isinstance(player, Source) and player.needs_sandbox:
        sandbox = "auto"  # a record cannot vouch for a bot
    if sandbox:
        config = replace(config, limits=replace(config.limits, sandbox=sandbox))
    check_sandbox(config.limits, [player], notify)
    single = SingleMatch(config, traffic, echo_log)
    if fault := run_to_completion(rerun_seat(single, record, number, player, show)):
        step, violation = fault
        click.echo(printable(f"Seat {number} faults at step {step}, {violation.reason}: {violation.detail}"))
        return 1
    click.echo(f"Seat {number} answered every turn" + ("." if changes else " as in the record."))
    return 0
