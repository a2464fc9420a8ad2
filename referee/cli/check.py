"""`referee check`."""

from typing import TYPE_CHECKING, Any

import click

from referee.cli.flags import clock_flags, match_keys
from referee.cli.output import notify

if TYPE_CHECKING:
    from referee.build.sources import Source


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
    from referee.authoring.check import check_bot, games_to_check
    from referee.build.sources import named_source
    from referee.runtime.event_loop import run_to_completion
    from referee.runtime.sandbox_check import check_sandbox
    from referee.tournament.match_settings import read_match_config

    source = named_source(bot)
    source.warn_of_hidden_differences(notify)
    if positions:
        return 0 if _check_positions(source, positions, game, flags) else 1
    games = games_to_check(source, game)
    config = read_match_config(games[0], None, match_keys(flags))
    check_sandbox(config.limits, [source], notify)
    passed = run_to_completion(check_bot(source, games, config, click.echo))
    click.echo("The bot is ready to play." if passed else "The bot failed the check.")
    return 0 if passed else 1


def _check_positions(source: "Source", typed: str, game: str | None, flags: dict[str, Any]) -> bool:
    from referee.authoring.check_positions import check_positions
    from referee.runtime.event_loop import run_to_completion
    from referee.runtime.sandbox_check import check_sandbox
    from referee.tournament.match_settings import read_match_config
    from referee.tournament.starts import read_starts, starts_that_fit

    starts = read_starts(typed, {}, notify)
    if game:
        starts = starts_that_fit(starts, game, lambda rules: True, "", notify)
    settings = read_match_config(starts[0].rules.name, None, match_keys(flags))
    check_sandbox(settings.limits, [source], notify)
    return run_to_completion(check_positions(source, starts, settings, click.echo))
