"""Everything in a results folder that is drawn from its store."""

from dataclasses import replace

from referee.report.document import Results
from referee.report.results import tabulate, write_dice, write_results
from referee.tournament.contest import Contest
from referee.tournament.store import Store


def write_outputs(store: Store) -> Results:
    contest, results = Contest.load(store), tabulate(store)
    if (
        results.matches and not contest.seed.published
    ):  # a replay shows its dice, even while the seed is secret
        replace(contest, seed=replace(contest.seed, published=True)).save(store)
    if results.complete:
        store.add_run({row.bot: [row.rating, row.interval] for row in results.standings})
    write_dice(store.folder, contest)
    write_results(store, results)
    return results
