"""`referee league`."""

import math
from pathlib import Path

import click

from referee.cli.flags import PATH, Command, jobs_flag
from referee.inputs.errors import InputError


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
    from referee.inputs.text import printable, printable_lines
    from referee.league.changes import changed_judging_files
    from referee.league.layout import RESULTS
    from referee.league.proposal import BrokenProposalError, judge_proposal
    from referee.league.proposal_summary import broken_summary, proposal_summary
    from referee.report.exports.summary import SUMMARY, append_job_summary
    from referee.report.files import write_text
    from referee.report.terminal.progress import ProgressDisplay
    from referee.tournament.run import RunOptions

    _check_minutes(max_minutes)
    try:
        with ProgressDisplay() as display:
            options = RunOptions(jobs, None, False, max_minutes, display.notify, display.update)
            judgements = list(judge_proposal(folder, options))
        text = proposal_summary(judgements, changed_judging_files(Path(), folder))
        failures = [failure for judgement in judgements for failure in judgement.gate_report.failures]
    except BrokenProposalError as error:
        text, failures = broken_summary(error.problems), list(error.problems)
    write_text(RESULTS / SUMMARY, text)
    append_job_summary(RESULTS)
    click.echo(printable_lines(text))
    for failure in failures:
        click.echo(f"Gate failed: {printable(failure)}")
    return 1 if failures else 0


@league.command()
def restore() -> None:
    """Replace the stored results with those of the branch league-results."""
    from referee.inputs.text import count
    from referee.league import branch

    if leagues := branch.restore():
        click.echo(f"Restored the results of {count(leagues, 'league')} from the branch {branch.BRANCH}.")
    else:
        click.echo(f"There is no branch {branch.BRANCH} yet.")


@league.command()
def save() -> None:
    """Push the results to the branch league-results, unless another run has since."""
    from referee.inputs.text import count
    from referee.league import branch

    click.echo(f"Saved the results of {count(branch.save(), 'league')} to the branch {branch.BRANCH}.")


def _play(jobs: int | None, max_minutes: float, *, fresh: bool = False, retry: bool = False) -> int:
    from referee.api import TournamentResults
    from referee.league.play import play_leagues
    from referee.report.exports.summary import append_job_summary
    from referee.report.terminal.progress import ProgressDisplay
    from referee.tournament.run import RunOptions

    _check_minutes(max_minutes)
    with ProgressDisplay() as display:
        options = RunOptions(jobs, None, retry, max_minutes, display.notify, display.update)
        published = list(play_leagues(options, fresh=fresh))
    for folder, publication in published:
        TournamentResults(folder, publication.results, publication.gate_report).show()
        append_job_summary(folder)
    return int(any(publication.gate_report.failures for _, publication in published))


def _check_minutes(max_minutes: float) -> None:
    if not math.isfinite(max_minutes):
        raise InputError("--max-minutes or LEAGUE_MINUTES: must be a number of minutes, such as 20")
