"""`referee league`."""

import math
from pathlib import Path

import click

from referee.cli.flags import PATH, Command, jobs_flag
from referee.inputs.errors import InputError
from referee.inputs.text import count, printable, printable_lines


@click.group()
def league() -> None:
    """The steps of a league in CI. Run them in the folder that has league.toml."""


def _run_flags(command: Command) -> Command:
    minutes = click.option(
        "--max-minutes",
        type=click.FloatRange(0, min_open=True),
        default=20,
        envvar="LEAGUE_MINUTES",
        show_envvar=True,
        show_default=True,
        metavar="N",
        help="Stop after this long.",
    )
    return jobs_flag(minutes(command))


@league.command()
@_run_flags
def play(jobs: int | None, max_minutes: float) -> int:
    """Play the missing matches, on new deals. Exits with 1 if a gate fails."""
    return _play(jobs, max_minutes)


@league.command()
@_run_flags
def fresh(jobs: int | None, max_minutes: float) -> int:
    """Play everything again. If the last run is unfinished, go on with that instead."""
    return _play(jobs, max_minutes, fresh=True)


@league.command()
@_run_flags
def retry(jobs: int | None, max_minutes: float) -> int:
    """Replace the deals that had a fault with new ones."""
    return _play(jobs, max_minutes, retry=True)


@league.command("try")
@click.argument("folder", type=PATH)
@_run_flags
def try_(folder: Path, jobs: int | None, max_minutes: float) -> int:
    """Judge the proposal in FOLDER against this checkout. Exits with 1 if it fails."""
    from referee.api._leagues import RunOptions, report_on_proposal
    from referee.report.terminal.progress import ProgressDisplay

    _check_minutes(max_minutes)
    with ProgressDisplay() as display:
        options = RunOptions(jobs, None, False, max_minutes, display.notify, display.update)
        text, failures = report_on_proposal(folder, options)
    click.echo(printable_lines(text))
    for failure in failures:
        click.echo(f"Gate failed: {printable(failure)}")
    return 1 if failures else 0


@league.command()
def restore() -> None:
    """Replace the stored results with those of the branch league-results."""
    from referee.api import _leagues

    if leagues := _leagues.restore():
        click.echo(f"Restored the results of {count(leagues, 'league')} from the branch {_leagues.BRANCH}.")
    else:
        click.echo(f"There is no branch {_leagues.BRANCH} yet.")


@league.command()
def save() -> None:
    """Push the results to the branch league-results, unless another run has since."""
    from referee.api import _leagues

    click.echo(f"Saved the results of {count(_leagues.save(), 'league')} to the branch {_leagues.BRANCH}.")


def _play(jobs: int | None, max_minutes: float, *, fresh: bool = False, retry: bool = False) -> int:
    from referee.api._leagues import RunOptions, run_leagues
    from referee.report.terminal.progress import ProgressDisplay

    _check_minutes(max_minutes)
    with ProgressDisplay() as display:
        options = RunOptions(jobs, None, retry, max_minutes, display.notify, display.update)
        leagues = run_leagues(options, fresh=fresh)
    for results in leagues:
        results.show()
    return int(any(results.gate_failures for results in leagues))


def _check_minutes(max_minutes: float) -> None:
    if not math.isfinite(max_minutes):
        raise InputError("--max-minutes or LEAGUE_MINUTES: must be a number of minutes, such as 20")
