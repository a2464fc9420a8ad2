"""`referee submit`."""

import sys
from collections.abc import Sequence
from typing import Any

import click
from click.core import ParameterSource

from referee.cli.flags import arena_client, client_flags
from referee.cli.output import notify
from referee.inputs.text import printable


@click.command()
@click.argument("folder", metavar="DIR")
@click.option("--name", default="", help="The name that the bot plays under. Anyone can see it.")
@client_flags("--to")
def submit(folder: str, name: str, **flags: Any) -> int:
    """Send the bot in DIR, or a new version of it, to an arena. Exits with 1 if it fails the check."""
    from referee.api._entrants import describe_step, submit_bot

    accepted = submit_bot(
        arena_client(flags),
        folder,
        name,
        _show_owner,
        lambda number, step: click.echo(describe_step(number, step)),
        lambda place: notify(f"Waiting for the check: number {place} in the queue"),
    )
    if accepted is None:
        click.echo("Refused. Any previous version plays on.")
        return 1
    if final := accepted.missed_final:
        meaning = (
            f"is kept as version {accepted.version}, but came too late for final {final}. "
            "It plays only if the organiser reopens the arena or calls another final"
        )
    elif final := accepted.coming_final:
        meaning = f"is entered as version {accepted.version}, in time for final {final}"
    else:
        meaning = f"plays as version {accepted.version}"
    click.echo(printable(f"Accepted: {accepted.bot} {meaning}."))
    if name and name != accepted.bot:
        notify(printable(f"It is not called {name}: that name is taken, or shows another entrant."))
    if accepted.entrant:
        click.echo(printable(f"It is entered for {accepted.entrant}."))
    return 0


def _show_owner(entrant: str, bots: Sequence[str]) -> None:
    """A token that was pasted at a terminal may be someone else's, so it replaces nothing unasked."""
    notify(printable(f"Submitting for {entrant}."))
    is_pasted = click.get_current_context().get_parameter_source("token") is ParameterSource.COMMANDLINE
    if bots and is_pasted and sys.stdin.isatty() and sys.stdout.isatty() and sys.stderr.isatty():
        question = printable(f"This may replace {' or '.join(bots)}. Go on?")
        click.confirm(question, default=True, abort=True, err=True)
