"""The ways in of `referee init` and `referee league`."""

from referee.api._results import TournamentResults
from referee.league.branch import BRANCH, restore, save
from referee.league.play import play_leagues
from referee.league.proposal_summary import report_on_proposal
from referee.league.scaffold import SOURCE_FILE, start_league
from referee.league.upgrade import UpgradeStatus, upgrade_league
from referee.report.exports.summary import append_job_summary
from referee.tournament.run import RunOptions

__all__ = [
    "BRANCH",
    "SOURCE_FILE",
    "RunOptions",
    "UpgradeStatus",
    "report_on_proposal",
    "restore",
    "run_leagues",
    "save",
    "start_league",
    "upgrade_league",
]


def run_leagues(options: RunOptions, *, fresh: bool) -> list[TournamentResults]:
    """Play each league of the current folder, and add its summary to the CI job's."""
    published = list(play_leagues(options, fresh=fresh))
    for folder, _ in published:
        append_job_summary(folder)
    return [TournamentResults(folder, own.results, own.gate_report) for folder, own in published]
