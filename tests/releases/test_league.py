"""A league that a release made and played in CI, under a new pin and then upgraded."""

from pathlib import Path

import pytest

from referee.league.scaffold import CI_FILES, COMMON_FILES
from referee.league.upgrade import RELEASED
from referee.store.league_history import load_commit_history
from referee.store.opening import open_store
from tests.support.commands import referee
from tests.support.folders import matches, quick_bot
from tests.support.leagues import NEW_PATH, PIN, GitHub, git, small_league
from tests.support.seats import needs_sandbox

pytestmark = pytest.mark.long


def test_the_upgrade_knows_the_files_that_the_release_writes(old):
    old.run("init", "league")
    for name, destination in (COMMON_FILES | CI_FILES["github"]).items():
        if (path := Path("league", destination)).exists():
            assert path.read_text() == (RELEASED / old.release.version / name).read_text()


@needs_sandbox
def test_an_upgraded_league_keeps_its_results_and_its_rating_history(old):
    def ids(job, without=None):
        return {
            match["id"] for match in matches(job.folder / "league/results") if without not in match["bots"]
        }

    old.run("init", "work", "--source", PIN)
    small_league("work", gates={}, deals=1)
    github = GitHub(path=old.variables()["PATH"])
    first = github.push()
    assert first.passed, first.log

    github.path = NEW_PATH
    quick_bot("work/bots/first", "'z9'")
    repinned = github.push()
    is_first_release = old.release.version == "0.1.0"  # its league kept one seed, and noted no commit
    if is_first_release:
        assert not repinned.passed and "referee init . --upgrade" in repinned.log
        assert ids(repinned) == ids(first)
    else:
        assert repinned.passed, repinned.log
        assert ids(repinned, without="first") == ids(first, without="first")

    referee("init", "work", "--upgrade")
    proposal = github.propose()
    assert proposal.passed, proposal.log
    git("work", "merge", "proposal")
    upgraded = github.push()
    assert upgraded.passed, upgraded.log
    kept = ids(first, without="first") if is_first_release else ids(repinned)
    assert ids(upgraded) & ids(repinned) == kept, "only a bot with a † plays on new deals"
    assert "†" not in upgraded.summary
    with open_store(upgraded.folder / "league/results") as store:
        lack_commit = [entry.commit is None for entry in load_commit_history(store)]
        assert lack_commit[:2] == [is_first_release, False]
    assert git(github.origin, "ls-tree", "--name-only", "league-results") == "league.db"
    referee("verify", upgraded.folder / "league/results")
