"""`referee run`."""

from pathlib import Path
from typing import Any

import click

from referee.cli.flags import PATH, budget_flags, jobs_flag, sandbox_flag

_MATCHES_WITHOUT_ASKING = 100_000


@click.command()
@click.argument("file", type=PATH)
@click.option("--out", type=PATH, help="The results folder.  [default: results/FILE]")
@jobs_flag
@click.option("--cluster", metavar="ADDR", help="Play on a Dask cluster, given its scheduler's address.")
@click.option("--dry-run", is_flag=True, help="Only print the number of matches, the time and any tokens.")
@click.option("--yes", is_flag=True, help=f"Go ahead with more than {_MATCHES_WITHOUT_ASKING:,} matches.")
@click.option("--retry-faults", is_flag=True, help="Play again the matches that had a fault.")
@click.option(
    "--fresh-deals", is_flag=True, help="Draw a new seed and play everything again, by the newest rules."
)
@click.option(
    "--max-minutes",
    type=click.FloatRange(0, min_open=True),
    metavar="N",
    help="Stop after this long. A later run plays the rest.",
)
@sandbox_flag
@click.option(
    "--baseline", type=PATH, help="Fail if a bot is clearly worse than in this earlier results.json."
)
@click.option(
    "--changed-only", is_flag=True, help="Apply the gates only to bots that changed since the baseline."
)
@budget_flags
def run(file: Path, out: Path | None, dry_run: bool, yes: bool, **flags: Any) -> int:
    """Play the tournament in FILE. Run again, it plays only what is missing. Exits with 1 if a gate fails."""
    from referee.api._tournaments import append_job_summary, forecast_tournament, run_tournament
    from referee.report.terminal.progress import ProgressDisplay
    from referee.report.terminal.runs import describe_forecast

    if dry_run:
        click.echo(
            describe_forecast(
                forecast_tournament(file, flags["jobs"], flags["budget_tokens"], flags["budget_cost"])
            )
        )
        return 0
    with ProgressDisplay() as display:
        results = run_tournament(
            file,
            out or Path("results", file.stem),
            max_matches=None if yes else _MATCHES_WITHOUT_ASKING,
            on_progress=display.update,
            on_notice=display.notify,
            **flags,
        )
    results.show()
    append_job_summary(results.folder)
    return 1 if results.gate_failures else 0
