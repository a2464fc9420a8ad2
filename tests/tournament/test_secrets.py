"""Every way to start a bot hides the same paths from it, even inside a folder that the sandbox shows."""

from contextlib import chdir
from pathlib import Path

import pytest

from referee import api
from tests.support.arenas import serving
from tests.support.certificates import certify_loopback
from tests.support.clusters import cluster
from tests.support.commands import referee, wait_for
from tests.support.folders import matches, quick_bot, tournament
from tests.support.seats import needs_sandbox

pytestmark = needs_sandbox

KEYS = {"options": {"max_turns": 2}, "clock": {"move_ms": 20_000, "start_ms": 60_000}}
LOOK = """
import os, sys
def can_read(path):
    try:
        return bool(open(path).read())
    except OSError:
        return False
seen = [path for path in {secrets} if can_read(path)]
assert can_read({shown!r}), "the sandbox does not show the test's folder"
assert not seen, seen
"""


@pytest.fixture
def nosy(tmp_path, monkeypatch):
    """Makes a bot that fails to build or start if it can read its source, the working folder or `more`."""
    monkeypatch.setenv("REFEREE_TOOLS", str(tmp_path))
    for name in "shown", "work/secret", "out/secret", "cup/secret":
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text("text")
    monkeypatch.chdir("work")

    def make(*more):
        secrets = [str(tmp_path / name) for name in ("bot/bot.py", "work/secret", *more)]
        look = LOOK.format(secrets=secrets, shown=str(tmp_path / "shown"))
        risk = {"value": 1.0, "min": 0.0, "max": 2.0}
        bot = Path(quick_bot(tmp_path / "bot", build="{python} -S look.py", parameters={"risk": risk}))
        (bot / "look.py").write_text(look)
        (bot / "bot.py").write_text(look + (bot / "bot.py").read_text())
        return bot.as_posix()

    return make


def test_the_bot_fails_if_it_sees_one_of_its_paths(nosy):
    step = api.check(nosy("shown"), game="epervier").steps[-1]
    assert step.name == "builds" and step.problem and "shown" in step.stderr


def test_a_tournament_hides_its_file_its_results_and_the_rivals(nosy):
    bots = [nosy("out/secret", "cup/secret", "rival/bot.py"), quick_bot("../rival")]
    referee("run", tournament("../cup/cup.toml", bots=bots, deals=1, **KEYS), "--out", "../out")
    assert [match["faults"] for match in matches("../out")] == [[], []]


def test_a_comparison_hides_its_results_and_the_rival(nosy):
    bots = nosy("out/secret", "rival/bot.py"), quick_bot("../rival")
    api.compare_bots(*bots, max_pairs=1, out="../out", **KEYS)
    assert [match["faults"] for match in matches("../out")] == [[], []]


def test_a_tuning_run_hides_its_results(nosy):
    assert api.tune(nosy("out/secret"), pairs=1, by="wins", out="../out", **KEYS).to_json()["faults"] == 0


def test_a_match_and_a_check_hide_the_bots_own_folder(nosy):
    assert api.play_match("epervier", [nosy(), quick_bot("../rival")], **KEYS).faults == ()
    assert api.check(nosy(), game="epervier", clock=KEYS["clock"]).passed


def test_a_rerun_hides_the_stored_match(nosy):
    api.run_tournament(tournament(bots=[quick_bot("other")] * 2, deals=1, **KEYS), "../out")
    match_id = matches("../out")[0]["id"]
    assert api.rerun("../out", match_id, bot=nosy("out/secret"), seat=1) == api.Rerun(1, ())


@pytest.mark.long
def test_a_league_hides_the_rivals(nosy):
    tournament("league.toml", bots=[nosy("rival/bot.py"), quick_bot("../rival")], deals=1, seed=None, **KEYS)
    referee("league", "play")
    assert [match["faults"] for match in matches("results")] == [[], []]


@pytest.mark.long
def test_a_clusters_worker_on_the_same_disk_hides_what_the_run_does(nosy):
    bots = [nosy("out/secret", "rival/bot.py"), quick_bot("../rival")]
    with cluster("../cluster") as (address, start_worker):
        start_worker("worker")
        referee("run", tournament(bots=bots, deals=1, **KEYS), "--out", "../out", "--cluster", address)
    assert [match["faults"] for match in matches("../out")] == [[], []]


@pytest.mark.long
def test_an_arena_hides_its_private_key_from_the_builds_and_the_matches(nosy, tmp_path):
    with chdir(tmp_path):
        certify_loopback()
    tls = ("--tls-cert", tmp_path / "chain.pem", "--tls-key", tmp_path / "key.pem")
    with serving(*tls, bots=[nosy("key.pem"), quick_bot("../rival")]) as arena:

        def played():
            row = arena.standings("--ca", tmp_path / "ca.pem").get("bot")
            assert row, "the bot is not entered"
            return row["matches"] and row

        assert wait_for(played)["faults"] == 0
