"""Programs that were not written for the sandbox can live in it."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from referee.match.limits import Limits
from referee.runtime.sandbox import system_settings, this_system
from referee.runtime.sandbox.runtime_limits import limit_variables
from tests.prepare import CACHE, ROOT
from tests.support.folders import quick_bot, toml
from tests.support.machine import needs
from tests.support.scripts import logged, script_bot
from tests.support.seats import needs_sandbox, play

JAVA = r"""
import java.io.*; import java.util.*; import java.util.regex.*;
public class Plain {
  public static void main(String[] arguments) throws Exception {
    BufferedReader in = new BufferedReader(new InputStreamReader(System.in));
    System.err.println(Runtime.getRuntime().maxMemory() >> 20);
    System.out.println("{\"hello\":{}}");
    Pattern turn = Pattern.compile("\"id\": ?(\\d+), ?\"moves\": ?\\[(\"[^\"]*\")");
    Object[] kept = new Object[KEPT];
    for (String line; (line = in.readLine()) != null; ) {
      Matcher found = turn.matcher(line);
      if (!found.find()) continue;
      for (int i = 0; i < 100000; i++) kept[i % kept.length] = new byte[4000];
      System.out.println("{\"answer\":{\"id\":" + found.group(1) + ",\"move\":" + found.group(2) + "}}");
    }
  }
}
"""


def java_bot(kept_mb, run="java Plain"):
    """It makes 400 MB of arrays in each turn, and keeps some."""
    Path("plain").mkdir()
    Path("plain/bot.toml").write_text(toml({"build": "javac Plain.java", "run": run, "transport": "stdio"}))
    Path("plain/Plain.java").write_text(JAVA.replace("KEPT", str(250 * kept_mb)))
    return "plain"


@needs_sandbox
def test_a_bot_has_a_user_a_home_and_localhost_but_not_the_machines_users():
    script = """
        import getpass, grp, pwd, socket
        log([getpass.getuser(), grp.getgrgid(os.getgid()).gr_name, len(pwd.getpwall())])
        log(os.access(pwd.getpwuid(os.getuid()).pw_dir, os.W_OK))
        with socket.create_server(("localhost", 0)) as server:
            socket.create_connection((socket.gethostname(), server.getsockname()[1]))
        log([os.path.exists("/etc/" + name) for name in ("shadow", "pip.conf", "maven/settings.xml")])
    """
    (record,) = play(script_bot("resident", script), None)
    assert logged(record) == [["bot", "bot", 1], True, [False] * 3]


@needs_sandbox
def test_a_toolchains_settings_are_shown_unless_they_are_private(monkeypatch, tmp_path):
    folder = tmp_path / "etc/java-99"
    folder.mkdir(parents=True)
    for name, mode in ("open", 0o644), ("private", 0o600):
        (folder / name).write_text("text")
        (folder / name).chmod(mode)
    script = f"log([os.system('grep -qs text {folder}/' + name) == 0 for name in ('open', 'private')])"
    bot = script_bot("reader", script)
    monkeypatch.setattr(system_settings, "_ETC", folder.parent)
    monkeypatch.chdir(Path(bot))
    caches = system_settings.shown_settings, system_settings.private_settings
    try:
        for cached in caches:
            cached.cache_clear()
        assert logged(*play(".", None)) == [[True, False]]
    finally:
        for cached in caches:
            cached.cache_clear()


@pytest.mark.long
@needs("javac")
@pytest.mark.parametrize("run", ["java Plain", "sh -c 'java Plain'"])
def test_java_with_no_flags_collects_its_garbage_within_the_limit_and_logs_nothing_extra(run):
    (record,) = play(java_bot(20, run), None, limits=Limits(memory_mb=300), turns=2)
    assert not record.result.faults
    (heap_mb,) = logged(record)
    assert 100 < heap_mb < 300


@needs("javac")
def test_java_that_keeps_too_much_has_a_memory_fault():
    (record,) = play(java_bot(400), None, limits=Limits(memory_mb=300))
    assert [fault.reason for fault in record.result.faults] == ["memory"]


@pytest.mark.long
@needs("javac")
@pytest.mark.parametrize("flag", ["-Xmx1500m", "-Xms1500m"])
def test_a_java_bots_own_flags_win(flag):
    (record,) = play(java_bot(1, f"java {flag} Plain"), None, turns=1)
    assert logged(record)[0] > 1200


@needs("node")
def test_node_that_keeps_too_much_has_a_memory_fault():
    run = ["node", "-e", "const kept = []; for (;;) kept.push(new Array(10000).fill(0.5))"]
    (record,) = play(quick_bot("hoarder", run=run), None, limits=Limits(memory_mb=400))
    assert [fault.reason for fault in record.result.faults] == ["memory"]


def test_a_bots_own_variables_win():
    limits, own = Limits(memory_mb=256), {"OMP_NUM_THREADS": "4", "GOMEMLIMIT": "off"}
    usual = limit_variables(limits, 2, {})
    assert (usual["OPENBLAS_NUM_THREADS"], usual["GOMAXPROCS"], usual["GOMEMLIMIT"]) == ("2", "2", "160MiB")
    assert limit_variables(limits, 2, own).keys().isdisjoint({*own, "OPENBLAS_NUM_THREADS"})
    assert limit_variables(Limits(memory_mb=1 << 24), 0, {}) == {}


@pytest.mark.long
@pytest.mark.parametrize("limits", [Limits(), Limits(cores=0, pause_outside_turn=False)])
def test_a_bot_runs_a_neural_network_and_its_runtime_complains_of_nothing(monkeypatch, limits):
    monkeypatch.setenv("REFEREE_CACHE", str(CACHE))
    (record,) = play(str(ROOT / "tests/bots/neural"), None, limits=limits)
    assert not record.result.faults
    assert set(logged(record)) == {0.5}


@needs_sandbox
@pytest.mark.parametrize("linked", ["program", "folder", "both"])
def test_a_python_that_is_reached_through_links_keeps_the_sandbox(tmp_path, linked):
    python = Path(sys.executable).resolve()
    if linked != "program":
        (tmp_path / "current").symlink_to(python.parents[1])
        python = tmp_path / "current" / python.parent.name / python.name
    if linked != "folder":
        (tmp_path / "links").mkdir()
        (tmp_path / "links/python3").symlink_to(os.path.relpath(python, tmp_path / "links"))
        python = tmp_path / "links/python3"
    subprocess.run([python, "-m", "venv", "--without-pip", "venv"], check=True)
    ask = "from referee.runtime.sandbox import this_system; print(this_system().sandbox_problem())"
    environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(ROOT), *sys.path])}
    assert subprocess.check_output(["venv/bin/python", "-c", ask], env=environment, text=True) == "None\n"


@pytest.fixture
def old_bubblewrap(monkeypatch, tmp_path):
    """Stands in for 0.6.1, which has neither --size nor --disable-userns."""
    real, stand_in = shutil.which("bwrap"), tmp_path / "old/bwrap"
    stand_in.parent.mkdir()
    stand_in.write_text(f"""#!/bin/sh
        for word; do case "$word" in
            --version) echo bubblewrap 0.6.1; exit;;
            --help) {real} --help | grep -v -e --size -e able-userns; exit;;
            --size|--disable-userns) echo "bwrap: Unknown option $word" >&2; exit 1;;
        esac; done
        exec {real} "$@"
    """)
    stand_in.chmod(0o755)
    monkeypatch.setenv("PATH", str(stand_in.parent), prepend=os.pathsep)
    this_system.cache_clear()
    yield
    this_system.cache_clear()


@needs_sandbox
def test_an_old_bubblewrap_still_forbids_namespaces_and_bounds_the_scratch_folder(old_bubblewrap):
    script = """
        import ctypes
        log(ctypes.CDLL(None).unshare(0x10000000))
        for number in range(40):
            open(f"/tmp/{number}", "wb").write(bytes(5 << 20))
        time.sleep(30)
    """
    (record,) = play(script_bot("filler", script), None, limits=Limits("required", memory_mb=100))
    assert (logged(record), record.result.faults[0].reason) == ([-1], "memory")


@needs_sandbox
def test_an_old_bubblewrap_is_named_where_no_filter_makes_up_for_it(old_bubblewrap, monkeypatch):
    monkeypatch.setattr("platform.machine", lambda: "riscv64")
    assert "bubblewrap 0.6.1 is too old" in this_system().sandbox_problem()
