"""`referee tune`."""

import sys
from contextlib import redirect_stdout
from typing import Any

import click

from referee.cli.flags import PATH, by_flag, jobs_flag, match_flags, match_keys
from referee.cli.output import notify


@click.command()
@click.argument("bot")
@click.option("--game", default="epervier", show_default=True, metavar="G", help="The game to play.")
@by_flag
@click.option(
    "--pairs",
    type=click.IntRange(1, 10_000_000),
    default=2000,
    metavar="N",
    help="How many pairs of matches to tune on.  [default: 2000]",
)
@click.option("--seed", metavar="N", help="Fix the dice.  [default: drawn at random]")
@click.option(
    "--out", type=PATH, help="The folder for the matches and the plot.  [default: results/tune-BOT-HASH]"
)
@click.option("--json", "as_json", is_flag=True, help="Print the outcome as JSON.")
@jobs_flag
@click.option("--cluster", metavar="ADDR", help="Play on a Dask cluster, given its scheduler's address.")
@match_flags
def tune(bot: str, as_json: bool, **flags: Any) -> None:
    """Find the best values for the [parameters] in BOT's bot.toml.

    The bot plays against itself with other values. The best ones are then tested against those it started
    with, and printed. Run again, it plays only what is missing.
    """
    import json

    from referee import api
    from referee.report.terminal.progress import ProgressDisplay

    arguments = {key: flags[key] for key in ("game", "by", "pairs", "seed", "out", "jobs", "cluster")}
    # A game's stray print must not end up in the JSON.
    with redirect_stdout(sys.stderr), ProgressDisplay() as display:
        tuning = api.tune(
            bot, on_progress=display.update, on_notice=display.notify, **arguments, **match_keys(flags)
        )
    if as_json:
        for warning in tuning.warnings:
            notify(warning)
        click.echo(json.dumps(tuning.to_json()))
    else:
        tuning.show()
