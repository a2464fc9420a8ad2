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
    """Over all matches but the first of each block. With several jobs, only `seconds` means anything."""
    start_ms: float
    """From the end of one block to the end of the next one's first match."""
    seconds: float
    decisions: int
    records: list
    cpu_seconds: float
    """What the coordinator used while the matches were played."""


def play(bots, deals, jobs=1, records=0, cluster=None, **keys):
    """`records` is how many to keep. Bots are built-in names, or folders from the project's root."""
    times = []
    bots = [ROOT / bot if "/" in bot else bot for bot in bots]
    config = {"game": "epervier", "bots": bots, "deals": deals, "seed": 1, "site": {"replays": 0}, **keys}
    with tempfile.TemporaryDirectory() as folder:
        run_tournament(
            config,
            folder,
            jobs=jobs,
            cluster=cluster,
            on_progress=lambda *_: times.append((time.perf_counter(), time.process_time())),
            on_notice=lambda notice: None,
        )
        with open_store(Path(folder)) as store:
            decisions = sum(result.decisions for result in store.results())
            kept = list(islice(store.records(), records))
    times, cpu_times = zip(*times, strict=True)
    # A block's first match waits for its bots to start, and its last for them to exit.
    start_s = times[deals + 1] - times[deals - 1]
    steady_s = (times[deals - 1] - times[1]) + (times[-2] - times[deals + 1])
    return Run(
        steady_s / (2 * deals - 4) / (decisions / 2 / deals) * 1e6,
        start_s * 1000,
        times[-1] - times[0],
        decisions,
        kept,
        cpu_times[-1] - cpu_times[0],
    )
