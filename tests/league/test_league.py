"""Gates, the time budget, and the league that `referee init` writes."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.commands import referee, refused
from tests.support.folders import matches, quick_bot, results, sdk_bot, stored, tournament
from tests.support.leagues import small_league
from tests.support.machine import needs
from tests.support.seats import needs_sandbox


def test_gates_fail_a_fault_a_failed_build_and_a_low_rank(monkeypatch):
    quick_bot("bots/cheat", "'z9'")
    quick_bot("bots/fine")
    sdk_bot("bots/broken", run=None)
    keys = {"bots": ["bots/*"], "deals": 1}
    referee("run", tournament(**keys))
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", "job.md")
    gates = {"faults": True, "builds": True, "min_rank": {"cheat": 1, "fine": 1, "gone": 3}}
    shown = referee("run", tournament(gates=gates, **keys), status=1).stdout
    failures = [
        "broken was not entered",
        "gone is not in the",
        "cheat made 2 faults (illegal)",
        "cheat ranks 2",
    ]
    assert shown.count("Gate failed") == len(failures)
    assert all(failure in shown and failure in Path("job.md").read_text() for failure in failures)
    assert "cup.toml: is not JSON" in refused("run", "cup.toml", "--baseline", "cup.toml")


def test_a_later_run_shows_rank_changes_and_each_bots_past_ratings():
    bots = [quick_bot("rises", "'z9'"), quick_bot("falls")]
    referee("run", tournament(bots=bots, deals=1))
    shutil.copy("results/cup/results.json", "baseline.json")
    quick_bot("rises")
    quick_bot("falls", "'z9'")
    referee("run", "cup.toml", "--baseline", "baseline.json")
    summary = Path("results/cup/summary.md").read_text()
    assert re.findall(r"(rises|falls).*\| (\S+ \d) \|$", summary, re.M) == [
        ("rises", "▲ 1"),
        ("falls", "▼ 1"),
    ]
    (page,) = Path("results/cup/site").rglob("rises*.html")
    (line,) = re.findall(r'<polyline points="(.*?)"', page.read_text())
    earlier, later = (float(point.split(",")[1]) for point in line.split())
    assert later < earlier  # up the page


def test_a_run_stops_at_its_time_budget_and_keeps_its_seed_secret():
    shown = referee("run", tournament(deals=20_000, seed=None), "--max-minutes", 0.02).stderr
    assert "run again to go on" in shown
    assert (results()["complete"], results()["seed"]) == (False, None)
    referee("verify", "results/cup")


@needs("actionlint")
def test_the_workflow_passes_actionlint_and_pins_the_given_source():
    referee("init", "league", "--source", "git+https://example.org/arena@0123abc")
    assert subprocess.run(["git", "init", "--quiet", "league"]).returncode == 0
    assert subprocess.run(["actionlint"], cwd="league").returncode == 0
    assert Path("league/referee-source.txt").read_text().endswith("\ngit+https://example.org/arena@0123abc\n")
    assert "must be pinned" in refused("init", "other", "--source", "git+https://example.org/arena@main")
    assert "is not empty" in refused("init", "league")


def ci(*words):
    """The league's script, as the workflow runs it. Gives its status and the job's summary."""
    path = {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "GITHUB_STEP_SUMMARY": "job.md",
    }
    Path("league/job.md").unlink(missing_ok=True)
    done = subprocess.run(
        ["sh", "league.sh", *words], cwd="league", env=os.environ | path, capture_output=True, text=True
    )
    return done.returncode, Path("league/job.md").read_text()


@needs_sandbox
@pytest.mark.long
def test_the_scripts_released_calls_work_outside_a_git_repository():
    referee("init", "league")
    small_league("league", deals=1)
    quick_bot("league/bots/first", "'z9' if turn['id'] == 1 else moves[0]")
    runs = []
    for words in ["", "../proposal"], ["retry"], ["fresh"]:
        status, summary = ci(*words)
        assert (status, "first made" in summary, stored("league/results")) == (1, True, 6)
        runs.append({match["id"] for match in matches("league/results")})
    first, retried, fresh = runs
    assert len(retried & first) == 2, "only the table without a fault is kept"
    assert not fresh & retried
    assert all(
        Path("league/results", name).exists() for name in ("site/index.html", "summary.md", "junit.xml")
    )
