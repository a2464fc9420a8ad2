"""`referee run`."""

from pathlib import Path
from typing import Any

import click

from referee.cli.terms import jobs_flag

MATCHES_WITHOUT_ASKING = 100_000


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--out", type=click.Path(path_type=Path), help="The results folder.  [default: results/FILE]")
@jobs_flag
@click.option("--cluster", metavar="ADDR", help="Play on the Dask cluster whose scheduler is there.")
@click.option(
    "--dry-run", is_flag=True, help="Print the number of matches and the worst-case time, and stop."
)
@click.option("--yes", is_flag=True, help=f"Go ahead with more than {MATCHES_WITHOUT_ASKING:,} matches.")
@click.option("--retry-faults", is_flag=True, help="Play again the matches that had a fault.")
@click.option("--fresh-deals", is_flag=True, help="Draw a new seed, and so play everything again.")
@click.option(
    "--max-minutes",
    type=click.FloatRange(0, min_open=True),
    metavar="N",
    help="Stop then; a later run goes on.",
)
@click.option(
    "--sandbox",
    type=click.Choice(["auto", "required", "off"], case_sensitive=False),
    help="Overrides the file.",
)
@click.option(
    "--baseline", type=click.Path(path_type=Path), help="Fail a bot that is worse than in this results.json."
)
@click.option("--changed-only", is_flag=True, help="Gate only the bots that differ from the baseline's.")
def run(file: Path, **flags: Any) -> int:
    """Play a tournament. Run again, it plays only what is missing. Exits with 1 if a gate fails."""
    from referee.cli.conducting import RunFlags, conduct

    return conduct(file, RunFlags(**flags))
