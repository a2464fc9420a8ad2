import asyncio
import os
import sys
from pathlib import Path

import psutil
import pytest

from referee.workers import cluster as cluster_pool
from referee.workers.cluster_task import TaskOutcome
from referee.workers.pool import Block
from tests.support.clusters import cluster
from tests.support.commands import alive, referee, running, wait_for
from tests.support.folders import matches, quick_bot, stored, tournament
from tests.support.seats import needs_sandbox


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
    assert len(list(Path("machines/late/cache/shipped").glob("*/bot.toml"))) == 2


@pytest.mark.long
@needs_sandbox
def test_a_worker_that_lacks_an_interpreter_or_a_sandbox_costs_no_bot(monkeypatch):
    tools = Path("tools/bin").resolve()
    tools.mkdir(parents=True)
    (tools / "mylang").write_text(f'#!/bin/sh\nexec {sys.executable} -S "$@"\n')
    (tools / "mylang").chmod(0o755)
    rare = quick_bot("rare", run="mylang bot.py")
    Path(rare, "node_modules").mkdir()
    Path(rare, "node_modules/kept.txt").touch()
    Path(rare, ".botignore").write_text("!node_modules/\n")
    cup = tournament(bots=[rare, quick_bot("plain")], options={"max_turns": 1})
    with cluster("machines") as (address, add_worker):

        def add_and_wait(name):
            add_worker(name)
            wait_for(lambda: "Registered" in Path("machines", name, "log").read_text())

        add_and_wait("lacking")
        monkeypatch.setenv("REFEREE_TOOLS", str(tools.parent))
        monkeypatch.setenv("PATH", str(tools), prepend=os.pathsep)
        assert "mylang is not installed" in referee("run", cup, "--cluster", address, status=3).stderr
        assert stored() == 0
        with monkeypatch.context() as patched:
            patched.setenv("PATH", str(tools))  # so it has the interpreter, and no bubblewrap
            add_and_wait("unsandboxed")
        assert "4 matches ran without a sandbox" in referee("run", cup, "--cluster", address).stdout
    assert [match["faults"] for match in matches()] == [[]] * 4
    assert list(Path("machines/unsandboxed/cache/shipped").glob("*/node_modules/kept.txt"))


@pytest.mark.long
def test_a_block_whose_permitted_workers_leave_goes_to_one_that_joins(monkeypatch):
    folder = Path.cwd()

    def play_task(task, files):
        """Each worker runs in a folder of its own name. The first to get the block fails."""
        import time

        import distributed

        name, address = Path.cwd().name, distributed.get_worker().address
        if name == "late":
            return TaskOutcome(address, ["played by late"])
        if not (folder / "failed").exists():
            (folder / "failed").touch()
            return TaskOutcome(address, [], "it lacks an interpreter")
        (folder / f"{name} is permitted").touch()
        time.sleep(600)
        return None

    async def play(address, workers, add_worker):
        async with cluster_pool.ClusterPool(address, {}, 60) as pool:
            await asyncio.to_thread(wait_for, lambda: pool.capacity == 4, 120)
            playing = asyncio.create_task(pool.play(Block((), ()), reports.append))
            (note,) = await asyncio.to_thread(wait_for, lambda: list(folder.glob("* is permitted")), 120)
            add_worker("late")
            await asyncio.to_thread(wait_for, lambda: pool.capacity == 6, 120)
            workers[note.name.split()[0]].kill()
            await asyncio.wait_for(playing, 120)

    reports = []
    monkeypatch.setattr(cluster_pool, "play_task", play_task)
    with cluster("machines") as (address, add_worker):
        asyncio.run(play(address, {name: add_worker(name) for name in ("one", "two")}, add_worker))
    assert reports == ["played by late"]
