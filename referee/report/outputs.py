"""Everything in a results folder that is drawn from its store."""

from collections.abc import Callable
from dataclasses import replace
from datetime import timedelta

from referee.report.document import Results
from referee.report.exports.junit import junit
from referee.report.exports.schemas import schemas
from referee.report.exports.summary import summary
from referee.report.exports.tables import STANDINGS_CSV, standings_csv, write_workbook
from referee.report.files import write_text
from referee.report.gates import Verdict
from referee.report.results import tabulate, write_dice, write_results
from referee.report.site.pages import Site
from referee.report.survey import Survey
from referee.tournament.contest import LADDER, Contest
from referee.tournament.store import Store

SUMMARY = "summary.md"


def write_outputs(store: Store, judge: Callable[[Results], Verdict] | None = None) -> tuple[Results, Verdict]:
    """With no `judge`, the gates' last verdict stands."""
    folder = store.folder
    with store.snapshot():  # an arena plays on meanwhile
        contest = Contest.load(store)
        survey = Survey(store.scheduled(), contest.site.replays)
        results = tabulate(store, survey.add)
        if results.matches and not contest.seed.published and contest.plan.format != LADDER:
            # A replay shows its dice, even while the seed is secret.
            replace(contest, seed=replace(contest.seed, published=True)).save(store)
        write_dice(folder, contest)
        write_results(store, results)
        write_workbook(folder / "standings.xlsx", results, store.results())
    if results.complete or (contest.plan.format == LADDER and results.matches):
        ratings = {row.bot: [row.rating, row.interval] for row in results.standings}
        store.add_run(ratings, apart=timedelta(hours=0 if results.complete else 1))
    if judge:
        store.set_fact("verdict", judge(results))
    verdict = Verdict(*store.fact("verdict") or ([], None))
    write_text(folder / STANDINGS_CSV, standings_csv(results))
    write_text(folder / SUMMARY, summary(results, verdict))
    write_text(folder / "junit.xml", junit(results, survey.incidents))
    for name, text in schemas().items():
        write_text(folder / "schemas" / name, text)
    Site(store, contest, results, survey).write()
    return results, verdict
