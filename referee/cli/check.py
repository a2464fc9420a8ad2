"""`referee check`."""

from typing import Any

import click

from referee.cli.flags import clock_flags, match_keys
from referee.cli.output import notify


@click.command()
@click.argument("bot")
@click.option("--game", metavar="G", help="Try it in this game only.  [default: each game that it plays]")
@click.option(
    "--positions",
    metavar="FILE",
    help="Instead, ask it for a move in each position of this file, and compare that with the accepted ones.",
)
@clock_flags
def check(bot: str, game: str | None, positions: str | None, **flags: Any) -> int:
    """Test that BOT builds, starts and follows the protocol. Exits with 1 if a step fails."""
    from referee import api

    result = api.check(
        bot, game=game, positions=positions, on_step=click.echo, on_notice=notify, **match_keys(flags)
    )
    click.echo(result.conclusion)
    return 0 if result.passed else 1
