"""`referee analyse`."""

import sys
from contextlib import redirect_stdout
from pathlib import Path

import click

from referee.cli.flags import FILE, PATH, cores_flag
from referee.cli.output import notify
from referee.inputs.text import count


@click.command()
@click.argument("path", type=PATH)
@click.argument("match_id", required=False, metavar="[ID]")
@click.option("--bot", metavar="NAME", help="Judge only this bot.")
@click.option(
    "--worst",
    type=click.IntRange(0, 1000),
    default=5,
    metavar="N",
    help="How many of the worst moves to show.  [default: 5]",
)
@cores_flag
@click.option(
    "--save-positions",
    type=FILE,
    metavar="FILE",
    help="Add the worst moves' positions to this file, for `referee check --positions` and --from.",
)
@click.option("--json", "as_json", is_flag=True, help="Print the analysis as JSON.")
def analyse(
    path: Path,
    match_id: str | None,
    bot: str | None,
    worst: int,
    jobs: int | None,
    save_positions: Path | None,
    as_json: bool,
) -> None:
    """Say why a bot lost: what each move cost, and how lucky each roll was.

    PATH is a record, a results folder, or a results folder followed by one match's ID.
    """
    import json

    from referee import api
    from referee.report.terminal.progress import ProgressDisplay

    with redirect_stdout(sys.stderr), ProgressDisplay("analysed") as progress:
        analysis = api.analyse(
            path, match_id, bot=bot, worst=worst, jobs=jobs, keep_matches=as_json, on_progress=progress.update
        )
    if save_positions:
        notify(f"Added {count(analysis.save_positions(save_positions), 'position')} to {save_positions}")
    if as_json:
        click.echo(json.dumps(analysis.to_json()))
    else:
        analysis.show()
