"""Writes all the files of a results folder. Like the rest of this package, it only reads the store."""

import logging
from collections import deque
from collections.abc import Callable
from functools import partial

from referee.match.record import Result
from referee.report.exports.json_files import write_dice, write_results
from referee.report.exports.junit import junit
from referee.report.exports.match_lines import writing_matches
from referee.report.exports.schemas import schemas
from referee.report.exports.summary import SUMMARY, summary
from referee.report.exports.tables import STANDINGS_CSV, standings_csv, write_workbook
from referee.report.files import FileInUseError, write_text
from referee.report.match_index import MOST_LISTED_ON_LADDER, MatchIndex
from referee.report.site.pages import Site
from referee.report.site.worst_moves import AnalysedMatches, open_analysed_matches
from referee.store.lineups import Lineups
from referee.store.store import Store
from referee.store.tournament_state import LADDER
from referee.tournament.gates import Gates
from referee.tournament.publication import Publication, publish
from referee.workers.helper_pool import HelperPool

log = logging.getLogger(__name__)


def publish_on_cores(store: Store, jobs: int | None, gates: Gates | None = None) -> Publication:
    """Publish a folder whose matches are over, so that no bot needs the cores."""
    with HelperPool(jobs) as helpers:
        return publish(store, partial(write_outputs, helpers=helpers), gates)


def write_outputs(store: Store, publication: Publication, helpers: HelperPool | None = None) -> None:
    """Without `helpers`, it takes only one core, as it must while any bot is on the clock."""
    replays = publication.state.site.replays
    with open_analysed_matches(store, publication.results.game, replays) as analysed:
        match_index = MatchIndex(store.scheduled(), replays, analysed.requested_ids)
        with writing_matches(store.folder) as write_match:
            for result in store.results():
                write_match(result)
                match_index.add(result)
                analysed.add(result)
        write_reports(store, publication, match_index, analysed, helpers)


def write_reports(
    store: Store,
    publication: Publication,
    match_index: MatchIndex,
    analysed: AnalysedMatches,
    helpers: HelperPool | None = None,
) -> None:
    """Write every file but `matches.jsonl`. None of them needs more than a bounded number of matches."""
    folder, state, results = store.folder, publication.state, publication.results
    grids, which = store.results(), "first"
    if state.schedule.format == LADDER:
        latest = _latest_results(store)
        match_index.list_only(latest)
        grids, which = reversed(latest), "latest"
    write_dice(folder, state)
    write_results(folder, results)
    _unless_open_elsewhere(lambda: write_workbook(folder / "standings.xlsx", results, grids, which))
    _unless_open_elsewhere(lambda: write_text(folder / STANDINGS_CSV, standings_csv(results)))
    write_text(folder / SUMMARY, summary(results, publication.gate_report))
    write_text(folder / "junit.xml", junit(results, match_index.faults))
    for name, text in schemas().items():
        write_text(folder / "schemas" / name, text)
    Site(store, publication, match_index, analysed).write(helpers or HelperPool(jobs=1))


def _latest_results(store: Store) -> list[Result]:
    """The end of a ladder's schedule, in order."""
    if not store.follows_roster:  # an earlier release's folder, whose arena has not started since
        return list(deque(store.results(), MOST_LISTED_ON_LADDER))
    return list(store.published_results(reversed(Lineups(store).latest(MOST_LISTED_ON_LADDER))))


def _unless_open_elsewhere(write: Callable[[], None]) -> None:
    """People leave the standings open from one run to the next, which must not cost them the other files."""
    try:
        write()
    except FileInUseError as error:
        log.warning(
            "%s was not updated, because another program has it open. Close it, then run `referee report`.",
            error.filename,
        )
