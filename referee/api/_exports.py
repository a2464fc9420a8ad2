"""Writing a row for each decision, or whole matches in a format of their game."""

from collections.abc import Callable, Iterable
from pathlib import Path

from referee.api._arguments import StrPath, as_list, check_jobs, ignore
from referee.api._bots import GivenBot, played_name
from referee.api._signatures import checked
from referee.authoring.export import export_to
from referee.inputs.errors import located
from referee.inputs.values import one_of
from referee.report.exports.decisions import SeatResult
from referee.report.exports.parts import Exported

__all__ = ["Exported", "export"]


@checked
def export(
    path: StrPath,
    to: StrPath,
    *,
    bots: GivenBot | Iterable[GivenBot] = (),
    outcomes: str | Iterable[str] = (),
    jobs: int | None = None,
    on_progress: Callable[[int, int], None] = ignore,
) -> Exported:
    """Write the decisions of a record or a results folder to a file, as `referee export` does.

    `bots` keeps only those bots' decisions. `outcomes` keeps only the seats with a "win", "draw" or "loss".
    A `.pgn` or `.sgf` file gets the whole of each match that has such a seat.
    """
    check_jobs(jobs)
    with located("outcomes: "):
        results = [SeatResult(one_of(outcome, list(SeatResult))) for outcome in as_list(outcomes)]
    names = [played_name(bot) for bot in as_list(bots)]
    return export_to(Path(path), Path(to), names, results, on_progress, jobs)
