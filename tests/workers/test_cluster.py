import os
import sys
from pathlib import Path

import psutil
import pytest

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
