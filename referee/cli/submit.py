"""`referee submit`."""

from typing import Any

import click

from referee.cli.flags import arena_client, client_flags
from referee.cli.output import notify
from referee.inputs.text import printable


@click.command()
@click.argument("folder", metavar="DIR")
@client_flags("--to")
def submit(folder: str, **flags: Any) -> int:
    """Send the bot in DIR, or a new version of it, to an arena. Exits with 1 if it fails the check."""
    from referee.api._entrants import describe_step, submit_bot

    accepted = submit_bot(
        arena_client(flags),
        folder,
        lambda number, step: click.echo(describe_step(number, step)),
        lambda place: notify(f"Waiting for the check: number {place} in the queue"),
    )
    if accepted is None:
        click.echo("Refused. Any previous version plays on.")
        return 1
    click.echo(printable(f"Accepted: {accepted.bot} plays as version {accepted.version}."))
    if accepted.entrant:
        click.echo(printable(f"It is entered for {accepted.entrant}."))
    return 0
