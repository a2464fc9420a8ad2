"""`referee connect`."""

from typing import Any

import click

from referee.cli.flags import arena_client, client_flags
from referee.cli.output import echo_log


@click.command()
@click.argument("bot")
@client_flags("--to")
def connect(bot: str, **flags: Any) -> None:
    """Run BOT on this machine and play it in an arena, for as long as this command runs."""
    from referee.api._entrants import connect_bot

    connect_bot(arena_client(flags), bot, echo_log)
