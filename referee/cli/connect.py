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
    from referee.arena.client.relay import relay_bot
    from referee.build.sources import named_source
    from referee.runtime.event_loop import run_to_completion

    run_to_completion(relay_bot(named_source(bot), arena_client(flags), echo_log))
