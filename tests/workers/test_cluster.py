from pathlib import Path

import psutil
import pytest

from tests.support.clusters import cluster
from tests.support.commands import alive, referee, running, wait_for
from tests.support.folders import quick_bot, stored, tournament


@pytest.mark.long
def test_a_killed_worker_a_late_one_and_a_restarted_coordinator_give_the_matches_of_a_local_run():
    built = quick_bot("built", "moves[-1]", run="./start", build=["cp", "start.in", "start"])
    Path(built, "start.in").write_text("#!/bin/sh\nexec python3 -S bot.py\n")
    Path(built, "start.in").chmod(0o755)
    plain = quick_bot("plain", "moves[len(sys.argv) % len(moves)]")
    cup = tournament(
        bots=[built, plain, f"{plain},args=x"], deals=110, options={"max_turns": 1}, site={"replays": 0}
    )
    referee("run", cup, "--out", "local")
    with cluster("machines") as (address, add_worker):
        first = add_worker("first")
        with running("run", cup, "--cluster", address):
            wait_for(stored)
            playing = wait_for(
                lambda: len(tree := psutil.Process(first.pid).children(recursive=True)) > 2 and tree
            )
            first.kill()
            wait_for(lambda: not alive(playing))
            before = stored()
            add_worker("late")
            wait_for(lambda: stored() > before + 50)
        assert stored() < 660
        referee("run", cup, "--cluster", address)
    assert Path("results/cup/matches.jsonl").read_bytes() == Path("local/matches.jsonl").read_bytes()
    assert len(list(Path("machines/late/cache/shipped").iterdir())) == 2
