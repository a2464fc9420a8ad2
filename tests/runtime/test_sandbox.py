import asyncio
import json
import os
import shutil
import socket
import sys
from itertools import pairwise
from pathlib import Path

import pytest

from referee.match.limits import Limits
from referee.runtime.bot_runtime import BotRuntime
from referee.runtime.sandbox import this_system
from referee.runtime.sandbox.mounts import mount_flags
from referee.runtime.sandbox.portable import System
from tests.support.commands import referee, refused
from tests.support.folders import matches, sdk_bot, tournament
from tests.support.seats import needs_sandbox, play, process_seat

PROBE = """
import json, os, socket, sys
def can(deed):
    try:
        deed()
    except OSError:
        return False
    return True
def write(path, size=1):
    with open(path, "wb") as file:
        file.write(b"x" * size)
port, *paths = sys.argv[1:]
scratch = os.environ["REFEREE_SCRATCH"]
print(json.dumps({
    "network": can(lambda: socket.create_connection(("127.0.0.1", int(port)), 5)),
    "own folder": can(lambda: write("note")),
    "scratch": can(lambda: write(scratch + "/note")),
    "large file": can(lambda: write(scratch + "/large", 2 << 20)),
    "variable": "TEST_SECRET" in os.environ,
    "paths": [os.path.exists(path) for path in paths],
}), file=sys.stderr)
"""


@pytest.fixture
def probe(monkeypatch, tmp_path):
    """A command that reports what it can reach, of things that this test sets up."""
    monkeypatch.setenv("TEST_SECRET", "1")
    Path("seed.txt").write_text("secret")
    sdk_bot("rival")
    with socket.create_server(("127.0.0.1", 0)) as server:
        paths = [tmp_path / "seed.txt", tmp_path / "rival/bot.py"]
        yield ["{python}", "probe.py", str(server.getsockname()[1]), *map(str, paths)]


def report(command, sandbox="auto", **config):
    Path(sdk_bot("nosy", run=command), "probe.py").write_text(PROBE)
    (record,) = play("nosy", None, limits=Limits(sandbox, file_mb=1), **config)
    return json.loads(record.logs[0].text)


@needs_sandbox
def test_a_bot_in_the_sandbox_reaches_its_scratch_folder_and_nothing_else(probe):
    closed = {"network": False, "own folder": False, "large file": False, "variable": False}
    assert report(probe) == closed | {"scratch": True, "paths": [False, False]}
    outside = report(probe, "off")
    assert outside["network"] and outside["variable"] and outside["paths"] == [True, True]


@needs_sandbox
def test_secrets_are_hidden_even_inside_a_folder_that_the_sandbox_holds(probe, monkeypatch, tmp_path):
    monkeypatch.setenv("REFEREE_TOOLS", str(tmp_path))
    assert report(probe)["paths"] == [False, False]  # it is the working folder
    Path("elsewhere").mkdir()
    monkeypatch.chdir("elsewhere")
    assert report(probe, secret_paths=[tmp_path / "rival"])["paths"] == [True, False]


@needs_sandbox
def test_a_build_is_in_the_sandbox_too(probe):
    Path(sdk_bot("nosy", build=probe), "probe.py").write_text(PROBE + "sys.exit(1)")
    seen = json.loads(refused("match", "epervier", "nosy", "random").splitlines()[-1])
    assert (seen["network"], seen["variable"], seen["paths"], seen["own folder"]) == (
        False,
        False,
        [False] * 2,
        True,
    )


@pytest.mark.long
@pytest.mark.parametrize("sandbox", ["auto", "off"])
def test_nothing_that_a_bot_writes_outlives_its_block(sandbox):
    remember = """
        for place in ".", os.environ["REFEREE_SCRATCH"]:
            if turn.id == 1:
                assert not os.path.exists(place + "/memory")
                os.access(place, os.W_OK) and open(place + "/memory", "w").close()
        return turn.moves[0]
    """
    referee(
        "run",
        tournament(bots=[sdk_bot("mindful", remember), "random"], deals=1, sandbox=sandbox),
        "--jobs",
        1,
    )
    assert [match["faults"] for match in matches()] == [[], []]
    assert not Path("mindful/memory").exists()


@needs_sandbox
def test_only_a_single_match_relies_on_the_last_trial_and_only_until_the_sandbox_fails(monkeypatch, tmp_path):
    stand_in, broken = tmp_path / "bin/bwrap", tmp_path / "broken"
    stand_in.parent.mkdir()
    refusal = f"[ $# -gt 1 -a -e {broken} ] && echo forbidden >&2 && exit 1"
    stand_in.write_text(f'#!/bin/sh\n{refusal}\nexec {shutil.which("bwrap")} "$@"')
    stand_in.chmod(0o755)
    monkeypatch.setenv("PATH", str(stand_in.parent), prepend=os.pathsep)
    monkeypatch.setenv("REFEREE_CACHE", str(tmp_path))

    def complaint(status):
        this_system.cache_clear()
        return referee("match", "epervier", "random", "random", status=status).stderr

    try:
        assert complaint(0) == ""
        broken.touch()
        assert "the sandbox failed: forbidden" in complaint(3)
        assert "No sandbox: bubblewrap does not work here (forbidden" in complaint(0)
        broken.unlink()
        assert complaint(0) == ""
        broken.touch()
        this_system.cache_clear()
        cup = tournament(bots=["random", "random"], deals=1, options={"max_turns": 1})
        assert "No sandbox: bubblewrap does not work here" in referee("run", cup, "--jobs", 1).stderr
    finally:
        this_system.cache_clear()


def test_a_mount_that_shows_nothing_new_is_left_out(tmp_path):
    top = tmp_path.resolve()
    for name in ("shown", "secret/shown", "written/shown"):
        (top / name).mkdir(parents=True)
    readable = [top, top / "shown", top / "secret/shown", top / "written/shown"]
    flags = mount_flags(readable, [top / "written"], {top / "secret"})
    read_only = [Path(path) for flag, path in pairwise(flags) if flag == "--ro-bind-try"]
    assert read_only == [top, top / "secret/shown", top / "written/shown"]


def test_without_bubblewrap_auto_says_so_once_and_required_refuses(monkeypatch):
    monkeypatch.setenv("PATH", os.fspath(Path(sys.executable).parent))
    this_system.cache_clear()
    try:
        assert "sandbox: is required, but" in refused("run", tournament(sandbox="required"))
        assert referee("run", tournament(deals=1)).stderr.count("No sandbox") == 1
    finally:
        this_system.cache_clear()
    assert {match["containment"]["sandbox"] for match in matches()} == {"none"}


@pytest.mark.parametrize("command", ["./missing", "./not-a-program"])
def test_a_bot_that_cannot_be_run_leaves_no_copy_of_its_folder(command):
    program = Path(sdk_bot("broken", run=command), "not-a-program")
    program.write_text("#!/no/such/interpreter\n")
    program.chmod(0o755)

    async def run():
        async with BotRuntime() as runtime:
            runtime.system = System()  # it runs the command itself, where Linux goes through prlimit
            seat = await process_seat(runtime, "broken", Limits("off"))
            assert (await seat.start(60_000)).reason == "no-start"
            return list(filter(Path.is_dir, runtime.folder.iterdir()))

    assert asyncio.run(run()) == []
