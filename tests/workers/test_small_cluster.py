"""A short run on a cluster, which `.ci/platforms` repeats on the oldest Dask that the package allows."""

import pytest

from tests.support.clusters import cluster
from tests.support.commands import referee
from tests.support.folders import matches, quick_bot, tournament


@pytest.mark.long
def test_a_worker_plays_a_tournament():
    cup = tournament(
        bots=[quick_bot("one"), quick_bot("two", "moves[-1]")], deals=1, options={"max_turns": 2}
    )
    with cluster("cluster") as (address, start_worker):
        start_worker("worker")
        referee("run", cup, "--cluster", address)
    assert [match["faults"] for match in matches()] == [[], []]
