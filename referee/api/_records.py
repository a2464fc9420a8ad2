"""The ways in of the commands that read stored matches: `replay` and `report`."""

from collections.abc import Callable
from pathlib import Path

from referee.authoring.analyse import analysis_for_replay
from referee.match.record import Record
from referee.report.exports.json_files import ascii_record
from referee.report.files import write_text
from referee.report.outputs import publish_on_cores
from referee.report.site.rendering import replay_page
from referee.store.opening import open_store
from referee.store.record_lookup import load_record
from referee.store.tournament_state import TournamentState
from referee.tournament.luck import measure_luck
from referee.tournament.results import Results

__all__ = [
    "ascii_record",
    "language_of",
    "load_record",
    "write_outputs_again",
    "write_replay_page",
]


def language_of(path: Path) -> str:
    """The language of a results folder's site. A record has none, and is shown in English."""
    if not path.is_dir():
        return "en"
    with open_store(path) as store:
        state = TournamentState.find(store)
    return state.language if state else "en"


def write_replay_page(
    path: Path, record: Record, to: Path, language: str, on_notice: Callable[[str], None]
) -> None:
    """`path` is where the record came from. A results folder may keep its analysis."""
    write_text(to, replay_page(record, language, analysis_for_replay(path, record, on_notice)))


def write_outputs_again(folder: Path, on_notice: Callable[[str], None], jobs: int | None = None) -> Results:
    with open_store(folder, claim=True) as store:
        measure_luck(store, jobs, on_notice)
        return publish_on_cores(store, jobs).results
