"""A league's life in a real git repository, with the steps of its own generated files."""

import json
import re
import shutil
from pathlib import Path

import pytest

from referee.league.stored_results import played_matches
from referee.match import dice
from referee.store.league_history import load_commit_history
from referee.store.opening import open_store
from tests.support.commands import referee, refused
from tests.support.folders import matches, quick_bot, results
from tests.support.leagues import PIN, TOKEN, GitHub, GitLab, git, league_file, small_league
from tests.support.seats import needs_sandbox

pytestmark = [pytest.mark.long, needs_sandbox]


def new_league(host, *flags):
    referee("init", "work", "--source", PIN, *flags)
    small_league("work")
    return host()


def played(job):
    with open_store(job.folder / "league/results") as store:
        return set(played_matches(store))


def commits(job):
    with open_store(job.folder / "league/results") as store:
        return [entry.commit for entry in load_commit_history(store)]


def assert_unforeseeable(matches, readable):
    """Neither the dice of these matches nor a seed that gives them may be in what could be read before."""
    assert matches
    seeds = {found.decode() for found in re.findall(rb"[0-9a-f]{64}", readable)}
    deals = {(match.deal, match.seed) for match in matches}
    assert not any(seed in readable for _, seed in deals)
    assert not any(dice.deal_seed(known, deal) == seed for deal, seed in deals for known in seeds)


def test_pushes_proposals_a_lost_cache_and_the_weekly_run():
    github = new_league(GitHub)
    first = github.push()
    assert first.passed, first.log
    assert len(played(first)) == 36
    with pytest.raises(AssertionError):  # the check does find the seed of deals that are over
        assert_unforeseeable(played(first), github.readable())

    readable = github.readable()
    quick_bot("work/bots/first", "'z9'")
    bad = github.propose()
    assert not bad.passed
    assert re.search(r"\| first \| edited \| ≤ -\d+ \| \*\*Weaker\*\* than its previous version", bad.summary)
    assert_unforeseeable(played(bad) - played(first), readable)

    quick_bot("work/bots/first", "moves[1 % len(moves)]")
    git("work", "mv", "bots/last", "bots/final")
    branch = git(github.origin, "rev-parse", "league-results")
    good = github.propose()
    assert good.passed, good.log
    assert "| final | renamed from last |" in good.summary
    assert "†" not in good.summary
    assert git(github.origin, "rev-parse", "league-results") == branch

    shutil.rmtree(github.cache)
    readable = github.readable()
    quick_bot("work/bots/first", "'z9'")
    failed = github.push()
    assert not failed.passed
    assert {match.key for match in played(failed) & played(first)} == {
        match.key for match in played(first) if all(bot.name != "first" for bot in match.bots)
    }
    assert_unforeseeable(played(failed) - played(first), readable)
    assert "†" not in failed.summary
    referee("verify", failed.folder / "league/results")
    assert commits(failed) == git("work", "rev-list", "--reverse", "main").split()
    assert all(commit[:7] in (github.site / "index.html").read_text() for commit in commits(failed))

    readable = github.readable()
    weekly = github.run("schedule")
    assert len(played(weekly)) == 36
    assert_unforeseeable(played(weekly), readable)
    assert git(github.origin, "rev-list", "--count", "league-results") == "1"
    assert TOKEN.encode() not in github.readable()


def test_an_unfinished_run_goes_on_with_deals_that_nobody_could_read():
    github = new_league(GitHub)
    finished = played(github.push())
    league_file("work/league.toml", deals=1000)
    unfinished = github.push(LEAGUE_MINUTES="0.01")
    assert unfinished.passed, unfinished.log
    assert "**not finished**" in unfinished.summary

    weekly = github.run("schedule", LEAGUE_MINUTES="0.01")
    assert "is unfinished, so this one goes on with it" in weekly.log
    assert finished <= played(weekly)

    readable = github.readable()
    league_file("work/league.toml", deals=15)
    last = github.push()
    assert results(last.folder / "league/results")["complete"]
    assert_unforeseeable(played(last) - played(weekly), readable)
    assert "verified 90 matches" in referee("verify", last.folder / "league/results").stdout


def test_gitlab_plays_two_games_on_one_site_and_judges_a_merge_in_a_reused_folder():
    gitlab = new_league(GitLab, "--ci", "gitlab")
    assert not Path("work/.github").exists()
    strategie = {"game": "strategie", "options": {"quiet_turns": 2}, "bots": ["random", "random"], "deals": 1}
    league_file("work/league-strategie.toml", **strategie)
    gitlab.commit()
    pages = gitlab.run("pages")
    assert pages.passed, pages.log
    assert not Path("build/failed").exists(), pages.log
    assert 'href="leagues/strategie/index.html"' in Path("build/public/index.html").read_text()
    assert 'href="../../index.html"' in Path("build/public/leagues/strategie/index.html").read_text()
    assert git(gitlab.origin, "ls-tree", "--name-only", "league-results").split() == [
        "league-strategie.db",
        "league.db",
    ]

    shutil.rmtree("work/bots/middle")
    gitlab.commit("proposal")
    git("work", "checkout", "main")
    git("work", "mv", "bots/last", "bots/final")
    gitlab.commit()
    git("build", "worktree", "add", "--detach", ".base")  # as an earlier job leaves it
    proposal = gitlab.run("proposal", "proposal")
    assert proposal.passed, proposal.log
    artifact = proposal.folder / "results"
    assert {row["bot"] for row in results(artifact)["standings"]} == {"first", "final"}
    assert "| middle | deleted |" in (artifact / "summary.md").read_text()
    assert "final" in referee("replay", artifact, matches(artifact)[0]["id"]).stdout


def test_gitlab_judges_a_forks_merge_request_by_the_leagues_own_base_and_results():
    gitlab = new_league(GitLab, "--ci", "gitlab")
    gitlab.commit()
    git(".", "clone", "--bare", gitlab.origin, "fork.git")  # before there are any results
    assert gitlab.run("pages").passed
    played_before = {match["id"] for match in matches("build/results")}
    shutil.rmtree("work/bots/middle")
    git("work", "commit", "--all", "--message", "Delete a bot")
    git("work", "push", "../fork.git", "HEAD:proposal")

    proposal = gitlab.run("proposal", "proposal", project="fork")
    assert proposal.passed, proposal.log
    kept = {match["id"] for match in matches(proposal.folder / "results")}
    assert len(kept) == 12
    assert kept < played_before

    refused = gitlab.run("proposal", "proposal", project="fork", CI_MERGE_REQUEST_PROJECT_PATH="closed")
    assert not refused.passed
    assert "cannot read closed. Add fork to its job token allowlist" in refused.log


def test_a_leagues_site_has_no_build_output_or_logs_unless_its_file_asks():
    github = new_league(GitHub)
    quick_bot("work/bots/first", "print('secretlog', file=sys.stderr) or 'secretmove'")
    quick_bot("work/bots/middle", build=["{python}", "-c", "raise SystemExit('secretbuild')"])
    secrets = ["secretlog", "secretmove", "secretbuild"]
    for asked, due in ({}, []), ({"logs": True}, secrets):
        league_file("work/league.toml", deals=1, site={"replays": 2, "analysis_s": 0} | asked)
        job = github.push()
        site = "".join(path.read_text() for path in github.site.rglob("*.*"))
        assert [secret for secret in secrets if secret in site] == due
        assert "secretbuild" in job.log


def test_a_run_cannot_overwrite_results_that_it_did_not_restore(monkeypatch):
    github = new_league(GitHub)
    league_file("work/league.toml", deals=1, bots=["bots/first", "bots/last"])
    github.commit()
    git(".", "clone", github.origin, "other")
    for folder in "work", "other":
        monkeypatch.chdir(github.root / folder)
        assert "no branch league-results yet" in referee("league", "restore").stdout
        referee("league", "play", "--jobs", 1)
    referee("league", "save")
    saved, seed = git(github.origin, "rev-parse", "league-results"), results("results")["seed"]

    monkeypatch.chdir(github.work)
    assert "results that this run did not restore" in referee("league", "save", status=3).stderr
    assert git(github.origin, "rev-parse", "league-results") == saved
    referee("league", "restore")
    referee("league", "try", "../other", "--jobs", 1)
    assert json.loads(Path("results/dice.json").read_text())["seed"] == seed
    assert "holds the matches of a proposal" in refused("league", "save")

    git(".", "remote", "set-url", "origin", github.root / "gone.git")
    assert "git ls-remote failed" in referee("league", "restore", status=3).stderr
