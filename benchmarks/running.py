"""Real tournaments, timed from inside the coordinator so that start-up can be told apart."""

import tempfile
import time
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from referee.api import run_tournament
from referee.store.opening import open_store

ROOT = Path(__file__).parents[1]


class Run(NamedTuple):
    decision_us: float
    """Over all matches but the first and the last of each block. It means nothing with several jobs."""
    records: list


def play(bots, deals, jobs=1, records=0, **keys):
    """`records` is how many to keep. Bots are built-in names, or folders from the project's root."""
    times = []
    bots = [ROOT / bot if "/" in bot else bot for bot in bots]
    config = {"game": "epervier", "bots": bots, "deals": deals, "seed": 1, "site": {"replays": 0}, **keys}
    with tempfile.TemporaryDirectory() as folder:
        run_tournament(
            config,
            folder,
            jobs=jobs,
            on_progress=lambda *_: times.append(time.perf_counter()),
            on_notice=lambda notice: None,
        )
        with open_store(Path(folder)) as store:
            decisions = sum(result.decisions for result in store.results())
            kept = list(islice(store.records(), records))
    # A block's first match waits for its bots to start, and its last for them to exit.
    steady_s = (times[deals - 1] - times[1]) + (times[-2] - times[deals + 1])
    return Run(steady_s / (2 * deals - 4) / (decisions / 2 / deals) * 1e6, kept)
