"""How `referee league try` judges a proposal."""

import re
import shutil
from pathlib import Path

import pytest

from tests.support.commands import referee, refused
from tests.support.folders import quick_bot, results, sdk_bot
from tests.support.leagues import PIN, league_file, small_league
from tests.support.seats import needs_sandbox

TWO = {"bots": ["bots/first", "bots/last"], "deals": 1}
slow = pytest.mark.long


@pytest.fixture(autouse=True)
def base_and_proposal(own_folder, monkeypatch):
    referee("init", "base", "--source", PIN)
    small_league("base")
    shutil.copytree("base", "proposal")
    monkeypatch.chdir("base")


def judged(status):
    referee("league", "try", "../proposal", "--jobs", 1, status=status)
    return Path("results/summary.md").read_text()


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("league.toml", "game = ", "league.toml"),
        ("league.toml", 'game = "epervier"\nbots = ["<b>gone</b>"]', "&#60;b&#62;gone"),
        ("league.toml", None, "league.toml: is missing"),
        ("league-more.toml", 'game = "chess"', "league-more.toml: game"),
        ("league-A B.toml", "", "write only the letters"),
        ("referee-source.txt", "git+https://example.org/arena@main", "must name a pinned source"),
    ],
)
def test_a_proposal_that_would_stop_the_league_fails(name, text, cause):
    path = Path("../proposal", name)
    path.unlink() if text is None else path.write_text(text)
    summary = judged(1)
    assert "it would stop the league" in summary
    assert cause in summary


def test_wrong_calls_are_refused(monkeypatch):
    assert "is not a folder" in refused("league", "try", "../nowhere")
    assert "remote named origin" in refused("league", "save")
    league_file("league.toml", seed=1)
    assert "seed: fixes the deals" in refused("league", "fresh")
    monkeypatch.setenv("LEAGUE_MINUTES", "nan")
    assert "must be a number of minutes" in refused("league", "play")


@slow
@needs_sandbox
def test_a_proposal_cannot_loosen_its_gates_or_choose_its_deals():
    for folder in ".", "../proposal":
        sdk_bot(f"{folder}/bots/broken", run=None)
    quick_bot("../proposal/bots/first", "'z9'")
    league_file("../proposal/league.toml", gates={}, deals=1, seed=7)
    Path("../proposal/referee-source.txt").write_text(PIN.replace("0123", "4567"))
    summary = judged(1)
    assert "first made 4 faults" in summary
    assert "first is significantly worse" in summary
    assert "it adds a seed" in summary
    assert "broken was not" not in summary
    assert "**Changed in league.toml:** deals, seed, gates." in summary
    assert "it changes referee-source.txt" in summary
    assert results("results")["seed_drawn"]


@slow
@needs_sandbox
def test_the_summary_gives_a_verdict_and_the_worst_moves_and_keeps_names_as_text():
    quick_bot("bots/first", "'z9'")
    quick_bot("../proposal/bots/first", name="<b>|*x*")
    for folder in ".", "../proposal":
        league_file(f"{folder}/league.toml", bots=TWO["bots"], options={"max_turns": 3})
    summary = judged(0)
    name = "&#60;b&#62;&#124;&#42;x&#42;"
    assert re.search(
        rf"\| {name} \| renamed from first, edited \| (\+\d+ ± \d+|≥ \+\d+) \| \*\*Stronger\*\*", summary
    )
    assert "<b>" not in summary
    assert f"Worst moves of {name}" in summary
    referee(*re.findall(r"`referee (replay .*?)`", summary)[0].split())
    referee("verify", "results")


@slow
@needs_sandbox
def test_a_proposal_must_meet_its_own_new_gates_and_may_mend_a_broken_base():
    gates = {"min_rank": {"last": 3}}
    for folder in ".", "../proposal":
        league_file(f"{folder}/league.toml", deals=1, gates=gates)
    Path("../proposal/bots/last").rename("../proposal/bots/final")
    assert "last is not in the standings, and min" in judged(1)
    league_file("../proposal/league.toml", deals=1, gates={"min_rank": {"final": 3}})
    assert "It is the same bot" in judged(0)
    Path("league.toml").write_text("game = ")
    assert "This proposal passes" in judged(0)


@slow
@needs_sandbox
def test_versions_are_compared_at_a_table_of_three():
    for folder in ".", "../proposal":
        league_file(f"{folder}/league.toml", seats=3, deals=2)
    quick_bot("../proposal/bots/first", "moves[1 % len(moves)]")
    assert "too few different deals to tell" in judged(0)
    assert results("results")["matches"] == 6
