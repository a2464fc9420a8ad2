"""`referee withdraw`."""

from pathlib import Path
from typing import Any

import click

from referee.cli.flags import PATH, arena_client, client_flags
from referee.inputs.errors import InputError
from referee.inputs.text import printable


@click.command()
@click.argument("bot")
@click.option("--out", type=PATH, metavar="DIR", help="For the organiser: the arena's folder.")
@client_flags("--from", "--to", needs_token=False, needs_address=False)
def withdraw(bot: str, out: Path | None, **flags: Any) -> None:
    """Take one BOT out of an arena's ladder and its later finals, until it is submitted again.

    An entrant gives --from and a token. The organiser gives --out.
    """
    from referee.api._entrants import withdraw_bot
    from referee.api._organisers import withdraw_as_organiser

    if (out is None) == (flags["address"] is None):
        raise InputError("give --from ADDR as an entrant, or --out DIR as the organiser")
    if out:
        entrant, version = withdraw_as_organiser(out, bot)
        click.echo(printable(f"Withdrawn: {version.bot}, of {entrant.name}."))
    else:
        click.echo(printable(f"Withdrawn: {withdraw_bot(arena_client(flags), bot)}."))
