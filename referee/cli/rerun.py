"""`referee rerun`."""

from pathlib import Path
from typing import TextIO

import click

from referee.cli.flags import PATH, sandbox_flag, traffic_flag
from referee.cli.output import echo_log, notify
from referee.inputs.text import count, printable

_FILES_SHOWN = 10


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
@click.option(
    "--step",
    type=int,
    metavar="N",
    help="Stop at this step, as `replay` counts. gdb and pdb take over as the bot's turn begins.",
)
@click.option(
    "--under",
    metavar="COMMAND",
    help='Run the bot under gdb, pdb, valgrind, gprof, "python -m cProfile" or any other command, with no '
    'sandbox, and keep the files that it writes. With "", it runs alone.',
)
@sandbox_flag
@traffic_flag
def rerun(
    path: Path,
    match_id: str | None,
    bot: str,
    seat: int | None,
    step: int | None,
    under: str | None,
    sandbox: str | None,
    traffic: TextIO | None,
) -> int:
    """Send one seat's messages from a stored match to a bot again, with no clock.

    PATH is a record, or a results folder followed by a match's ID. Exits with 1 if the bot faults.
    """
    from referee import api

    def show(change: api.ChangedMove) -> None:
        click.echo(f"Step {change.step}: it answers {change.answered}; the record has {change.recorded}")

    result = api.rerun(
        path,
        match_id,
        bot=bot,
        seat=seat,
        step=step,
        under=under,
        sandbox=sandbox,
        traffic=traffic,
        on_change=show,
        on_log=echo_log,
        on_notice=notify,
    )
    for file in result.files[:_FILES_SHOWN]:
        click.echo(printable(f"Kept {file}"))
    if len(result.files) > _FILES_SHOWN:
        click.echo(f"Kept {count(len(result.files) - _FILES_SHOWN, 'more file')}")
    if result.fault:
        click.echo(printable(f"Seat {result.seat} faults at step {result.fault_step}, {result.fault}"))
        return 1
    turns = "every turn" if step is None else f"every turn up to step {step}"
    click.echo(f"Seat {result.seat} answered {turns}" + ("." if result.changes else " as in the record."))
    if result.answer is not None:
        click.echo(printable(f"Its answer at step {step} is {result.answer}"))
    return 0
