"""When the machine fails, it is repaired or the run ends with status 3. No bot is scored for it."""

import json
import os
import resource
import shutil
import subprocess
import textwrap
from pathlib import Path

import pytest

from tests.support.clusters import cluster
from tests.support.commands import COMMAND, referee, referee_json, running, wait_for
from tests.support.folders import matches, quick_bot, results, stored, tournament
from tests.support.seats import needs_sandbox

SHORT = {"options": {"max_turns": 2}}
READS_ITS_FILE = "moves[int(open('choice.txt').read())]"


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("REFEREE_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def reader(folder):
    """A bot that crashes if its file goes missing, and is slow enough to be caught in mid-run."""
    quick_bot(folder, f"__import__('time').sleep(0.005) or {READS_ITS_FILE}")
    Path(folder, "choice.txt").write_text("0")
    return folder


def delete(cache):
    shutil.rmtree(cache, ignore_errors=True)


def damage(cache):
    for path in cache.glob("builds/*/*/bot/choice.txt"):
        path.write_text("x")  # of the same size


@pytest.mark.long
@needs_sandbox
@pytest.mark.parametrize("spoil", [delete, damage])
def test_a_cache_that_is_spoilt_during_a_run_is_rebuilt(cache, spoil):
    shutil.make_archive("zipped", "zip", reader("source"))
    with running(
        "run", tournament(bots=["zipped.zip", quick_bot("other")], deals=15, **SHORT), "--jobs", 1
    ) as run:
        wait_for(stored)
        spoil(cache)
        assert stored() < 30
        assert run.wait() == 0
        assert "some bots are built again" in run.stderr.read()
    assert [match["faults"] for match in matches()] == [[]] * 30


def test_a_cache_that_was_damaged_between_runs_is_rebuilt(cache):
    shutil.make_archive("zipped", "zip", reader("source"))
    words = (
        "match",
        "epervier",
        "zipped.zip",
        quick_bot("other"),
        "-o",
        "max_turns=1",
        "--move-ms",
        20_000,
        "--seed",
        1,
    )
    before = referee_json(*words)
    damage(cache)
    next(cache.glob("unzipped/*/choice.txt")).unlink()
    assert referee_json(*words) == before
    assert before["faults"] == []


@needs_sandbox
def test_a_lost_build_whose_source_has_changed_ends_the_run_with_its_seed_secret(cache):
    cup = tournament(bots=[reader("mine"), quick_bot("other")], deals=200, seed=None, **SHORT)
    with running("run", cup, "--jobs", 1) as run:
        wait_for(stored)
        Path("mine/choice.txt").write_text("1")
        delete(cache)
        assert run.wait() == 3
        assert "its files have changed since" in run.stderr.read()
    assert json.loads(Path("results/cup/dice.json").read_text())["seed"] is None
    referee("report", "results/cup")
    assert not any(match["faults"] for match in matches())


def test_a_cache_that_cannot_be_used_is_named(cache):
    cache.write_text("a file where the folder should be")
    said = referee("run", tournament(bots=[quick_bot("a"), quick_bot("b")]), status=3).stderr
    assert "set REFEREE_CACHE" in said
    assert not Path("results").exists()


@needs_sandbox
@pytest.mark.parametrize(
    ("options", "manifest", "cause"),
    [
        ("size=1m", {"build": "dd if=/dev/zero of=book bs=1M count=3"}, "is full"),
        ("noexec", {"run": "./bot.py"}, "does not allow running programs"),
    ],
)
def test_a_full_or_restricted_cache_disk_is_not_the_bots_fault(cache, options, manifest, cause):
    cache.mkdir()
    cup = tournament(bots=[quick_bot("a"), quick_bot("b"), quick_bot("c", **manifest)], sandbox="off")
    Path("c/bot.py").chmod(0o755)
    script = f'mount -t tmpfs -o {options} none "$REFEREE_CACHE" && exec "$@"'
    command = [
        "unshare",
        "--user",
        "--map-root-user",
        "--mount",
        "sh",
        "-c",
        script,
        "sh",
        *COMMAND,
        "run",
        cup,
    ]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert (done.returncode, cause in done.stderr) == (3, True), done.stderr


@pytest.mark.long
@pytest.mark.parametrize("most", [20, 34, 37])
def test_too_few_file_descriptors_end_the_run_and_cost_no_bot(most):
    bots = [f"{quick_bot('bot')},name={name}" for name in "abcde"]
    done = subprocess.run(
        [*COMMAND, "run", tournament(bots=bots, seats=5, deals=1, **SHORT), "--jobs", "1"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (most, most)),
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert (done.returncode, stored()) == (3, 0), done.stdout + done.stderr
    assert "run out of file descriptors" in done.stderr


def test_a_bot_that_cannot_start_is_not_entered():
    broken = {
        "no-interpreter": ({"run": "no-such-interpreter bot.py"}, "no-such-interpreter is not installed"),
        "no-program": ({"run": "./missing"}, "./missing does not exist"),
        "no-package": ({"run": "{python} -c 'import nothing_like_it'"}, "No module named 'nothing_like_it'"),
    }
    bots = [quick_bot(name, **manifest) for name, (manifest, _) in broken.items()]
    referee("run", tournament(bots=[*bots, quick_bot("a"), quick_bot("b")], deals=1, **SHORT))
    causes = {excluded["bot"]: excluded["cause"] for excluded in results()["not_entered"]}
    assert all(cause in causes[name] for name, (_, cause) in broken.items())
    assert [match["faults"] for match in matches()] == [[], []]
    assert "a table needs 2 bots and there are 0" in referee("run", tournament(bots=bots), status=2).stderr


@pytest.fixture
def plant_in_workers(tmp_path, monkeypatch):
    """A function that has every worker run some code as it starts."""

    def plant(code):
        only_in_workers = "import sys\nif 'referee.workers.worker' in sys.orig_argv:\n"
        (tmp_path / "sitecustomize.py").write_text(only_in_workers + textwrap.indent(code, "    "))
        monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)

    return plant


@pytest.mark.long
def test_a_referee_error_in_a_worker_voids_the_match_and_three_of_them_end_the_run(
    tmp_path, plant_in_workers
):
    """The error is planted in each process that starts, and strikes as often as the file says."""
    plant_in_workers(
        "from pathlib import Path\n"
        "from referee.match.match import Match\n"
        f"left, answer = Path({str(tmp_path / 'errors')!r}), Match.try_answer\n"
        "def faulty(self, *given):\n"
        "    if len(self.history) > 8 and (errors := int(left.read_text())):\n"
        "        left.write_text(str(errors - 1))\n"
        "        raise KeyError('planted')\n"
        "    return answer(self, *given)\n"
        "Match.try_answer = faulty\n"
    )
    cup = tournament(bots=[quick_bot("a"), quick_bot("b")], deals=1, **SHORT)
    Path("errors").write_text("5")
    with running("run", cup, "--jobs", 1) as run:
        said = run.communicate()[1]
    assert run.returncode == 3
    assert "could not be played in 3 attempts: KeyError('planted')" in said
    assert (stored(), Path("errors").read_text()) == (0, "2")
    assert (matches(), results()["complete"]) == ([], False)
    referee("run", cup, "--jobs", 1)
    assert ([match["faults"] for match in matches()], Path("errors").read_text()) == ([[], []], "0")


@pytest.fixture
def cup_that_kills_workers_at_deal_9(plant_in_workers):
    plant_in_workers(
        "import os\n"
        "from referee.match.match import Match\n"
        "advance = Match.advance\n"
        "Match.advance = lambda self: os._exit(139) if self.scheduled.deal == 9 else advance(self)\n"
    )
    return tournament(bots=[quick_bot("a"), quick_bot("b")], deals=10, **SHORT)


def test_a_worker_that_dies_in_one_match_loses_none_of_those_before_it(cup_that_kills_workers_at_deal_9):
    cup = cup_that_kills_workers_at_deal_9
    assert "a worker ended with status 139" in referee("run", cup, "--jobs", 1, status=3).stderr
    assert [match["deal"] for match in matches()] == [*range(1, 9)]


@pytest.mark.long
def test_a_clusters_worker_that_dies_loses_no_earlier_match_either(cup_that_kills_workers_at_deal_9):
    with cluster("cluster") as (address, start_worker):
        start_worker("worker")
        said = referee("run", cup_that_kills_workers_at_deal_9, "--cluster", address, status=3).stderr
    assert "a worker ended with status 139" in said
    assert {match["deal"] for match in matches()} == {*range(1, 9)}
