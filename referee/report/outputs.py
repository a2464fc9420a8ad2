"""Writes all the files of a results folder. Like the rest of this package, it only reads the store."""

import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from referee.report.exports.json_files import write_dice, write_results, writing_matches
from referee.report.exports.junit import junit
from referee.report.exports.schemas import schemas
from referee.report.exports.summary import summary
from referee.report.exports.tables import STANDINGS_CSV, standings_csv, write_workbook
from referee.report.files import FileInUseError, write_text
from referee.report.match_index import MatchIndex
from referee.report.site.pages import Site
from referee.store.store import Store
from referee.tournament.publication import Publication

log = logging.getLogger(__name__)

SUMMARY = "summary.md"


def write_outputs(store: Store, publication: Publication) -> None:
    folder, state, results = store.folder, publication.state, publication.results
    match_index = MatchIndex(store.scheduled(), state.site.replays)
    write_dice(folder, state)
    with writing_matches(folder) as write_match:
        for result in store.results():
            write_match(result)
            match_index.add(result)
    write_results(folder, results)
    with _unless_open_in_a_spreadsheet():
        write_workbook(folder / "standings.xlsx", results, store.results())
    with _unless_open_in_a_spreadsheet():
        write_text(folder / STANDINGS_CSV, standings_csv(results))
    write_text(folder / SUMMARY, summary(results, publication.gate_report))
    write_text(folder / "junit.xml", junit(results, match_index.faults))
    for name, text in schemas().items():
        write_text(folder / "schemas" / name, text)
    Site(store, publication, match_index).write()


@contextmanager
def _unless_open_in_a_spreadsheet() -> Iterator[None]:
    """People leave the standings open from one run to the next, which must not cost them the other files."""
    try:
        yield
    except FileInUseError as error:
        log.warning(
            "%s was not updated, because another program has it open. Close it, then run `referee report`.",
            error.filename,
        )


def append_job_summary(folder: Path) -> None:
    """In a GitHub Actions job, add the folder's summary to the job's page."""
    if job_summary := os.environ.get("GITHUB_STEP_SUMMARY"):
        with Path(job_summary).open("ab") as page:
            page.write((folder / SUMMARY).read_bytes() + b"\n")
