"""`referee check`."""

from typing import Any

import click

from referee.cli.flags import clock_flags, match_keys
from referee.cli.output import notify


@click.command()
@click.argument("bot")
@click.option("--game", metavar="G", help="Try it in this game only.  [default: each game that it plays]")
@clock_flags
def check(bot: str, game: str | None, **flags: Any) -> int:
    """Test that BOT builds, starts and follows the protocol. Exits with 1 if a step fails."""
    from referee.build.sources import named_source
    from referee.runtime.bot_runtime import warn_if_unsandboxed
    from referee.runtime.event_loop import run_to_completion
    from referee.tools.check import check_bot, games_to_check
    from referee.tournament.config import read_match_config

    source = named_source(bot)
    games = games_to_check(source, game)
    config = read_match_config(games[0], None, match_keys(flags))
    warn_if_unsandboxed(config.limits, notify)
    passed = run_to_completion(check_bot(source, games, config, click.echo))
    click.echo("The bot is ready to play." if passed else "The bot failed the check.")
    return 0 if passed else 1
