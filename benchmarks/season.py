"""The CPU time of an arena's routine work, on a ladder of 100,000 matches and on one of 10,000.

`python -m benchmarks.season FOLDER [SEATS]` keeps the two ladders in that folder, for the next run.
"""

import asyncio
import random
import sys
import tempfile
import time
from functools import partial
from pathlib import Path
from statistics import median
from types import SimpleNamespace

import psutil

from benchmarks.made_up_ladder import add_table, copied, ladder_state, played, set_roster
from benchmarks.method import RUNS, at_most
from referee.arena.ladder.ladder import Ladder
from referee.arena.ladder.publishing import publish_news
from referee.arena.server.report_worker import ReportWorker
from referee.store.opening import open_store
from referee.store.published_matches import PublishedMatches
from referee.tournament.schedule import Table, scheduler_of

_BOTS = 30


class Season:
    """A ladder of 30 bots that meet at random, at tables of 10 deals."""

    def __init__(self, folder, matches, seats):
        folder.mkdir(parents=True, exist_ok=True)
        file = folder / "arena.toml"
        file.write_text(f'game = "epervier"\nbots = ["greedy", "random"]\ndeals = 10\nseats = {seats}\n')
        self._folder, self._state, self._seats = folder, ladder_state(file, _BOTS), seats
        self._lots = random.Random(matches)
        examples = scheduler_of(self._state).matches(Table(self._state.bots[:seats], range(1, 11)))
        self._copy = partial(copied, [played(scheduled) for scheduled in examples])
        with open_store(folder, create=True) as store:
            set_roster(store, self._state, self._state.bots)
            missing = matches - store.scheduled()
            while missing > 0:
                missing -= self._add_table(store)
            publish_news(store)

    def measure(self):
        """The milliseconds that each task takes."""
        bots = self._state.bots
        roster, times = SimpleNamespace(bots=bots), {}
        with open_store(self._folder) as store:

            def restart():
                ladder = Ladder(self._state, roster, SimpleNamespace(store=store), print, lambda: None)
                ladder.follow_roster()
                return ladder

            times["A restart, on the event loop"], ladder = _timed(restart)
            self._add_table(store)
            times["The first publication after a restart"] = asyncio.run(_first_publication(store.folder))
            self._add_table(store)
            times["A publication after a table"] = self._publish()
            for what, roster.bots in (
                ("A resubmission", (*bots[:-1], bots[-1]._replace(hash="2"))),
                ("A withdrawal", bots[:-2]),
                ("Two bots coming back", bots),
            ):
                times[f"{what}, on the event loop"], _ = _timed(ladder.follow_roster)
                times[f"The publication after {what.lower()}"] = self._publish()
            names = [bot.name for bot in bots[:2]]
            times["A page of 100 of an entrant's matches"], _ = _timed(
                lambda: PublishedMatches(store).page(names, 0, 100)
            )
        return times

    def _add_table(self, store):
        return add_table(store, self._state, self._lots.sample(self._state.bots, self._seats), self._copy)

    def _publish(self):
        with open_store(self._folder) as store:
            return _timed(lambda: publish_news(store))[0]


def _timed(task):
    began = time.process_time()
    outcome = task()
    return (time.process_time() - began) * 1000, outcome


async def _first_publication(folder):
    """The CPU time of a new report worker, from its start to its first reply."""
    worker, others = ReportWorker(), set(psutil.Process().children())
    assert await worker.publish(folder, at_once=True)
    (process,) = set(psutil.Process().children()) - others
    used = process.cpu_times()
    await worker.stop()
    return (used.user + used.system) * 1000


def rows(folder=None, seats=2, runs=RUNS):
    with tempfile.TemporaryDirectory() as scratch:
        seasons = [Season(Path(folder or scratch, f"{seats}-{n}"), n, seats) for n in (100_000, 10_000)]
        samples = [[season.measure() for season in seasons] for _ in range(runs)]
    for what in samples[0][0]:
        long, short = (median(sample[index][what] for sample in samples) for index in (0, 1))
        yield at_most(what, long, short, 1.5, "ms")


if __name__ == "__main__":
    for row in rows(sys.argv[1], *map(int, sys.argv[2:])):
        print(row)
