"""How many results a second a coordinator can take in, from the CPU time that it spends on each."""

import tempfile

from benchmarks import running
from benchmarks.method import Row, interleaved
from tests.support.clusters import cluster

_DEALS = 1000


def rows():
    bot = "sample_bots/cpp"
    with tempfile.TemporaryDirectory() as folder, cluster(folder) as (address, add_worker):
        add_worker("worker")

        def measure():
            run = running.play([bot, bot], _DEALS, cluster=address)
            return 2 * _DEALS / run.cpu_seconds, 2 * _DEALS / run.seconds

        ((intake, output),) = interleaved(measure, runs=3)
    yield Row("Results a second that a cluster's coordinator takes in", f"{intake:,.0f}")
    yield Row(
        "Workers that it can feed, with the C++ kit",
        f"{intake / output:.0f}",
        f"{output:.0f} results a second each",
    )
