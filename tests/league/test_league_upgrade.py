"""`referee init --upgrade`."""

import shutil
from pathlib import Path

import pytest
import yaml

from referee.league.scaffold import CI_FILES, COMMON_FILES, template
from referee.league.upgrade import RELEASED
from tests.support.commands import referee, refused
from tests.support.folders import tournament
from tests.support.leagues import PIN

WORKFLOW, WEEKLY = map(Path("league").joinpath, CI_FILES["github"].values())
FILES = COMMON_FILES | CI_FILES["github"] | CI_FILES["gitlab"]


@pytest.fixture(autouse=True)
def old_league(own_folder):
    referee("init", "league", "--source", PIN)
    WEEKLY.unlink()
    for path in (RELEASED / "0.1.0").iterdir():
        shutil.copyfile(path, Path("league", FILES[path.name]))


def upgrade(*flags):
    return referee("init", "league", "--upgrade", *flags).stdout


def contents():
    return {path: path.read_bytes() for path in Path("league").rglob("*") if path.is_file()}


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def test_the_first_releases_script_is_refused_with_the_step_until_it_is_upgraded():
    run = ("run", tournament("league/league.toml", deals=1, options={"max_turns": 1}), "--out", "results")
    assert "Run `referee init . --upgrade`" in refused(*run)
    assert not Path("results").exists()
    upgrade()
    referee(*run)


def test_untouched_files_are_replaced_once_and_the_changes_are_shown():
    Path("league/league.toml").write_text("# mine")
    shown = upgrade()
    assert "-        uses: actions/checkout@v4\n" in shown
    assert "pin it in referee-source.txt" in shown
    assert all(Path("league", path).read_text() == template(name) for name, path in FILES.items())
    assert Path("league/league.toml").read_text() == "# mine"
    WEEKLY.unlink()
    before = contents()
    assert "is up to date" in upgrade()
    assert contents() == before


def test_the_files_of_the_last_release_are_replaced_and_an_edit_is_kept():
    for path in (RELEASED / "0.2.0").iterdir():
        shutil.copyfile(path, Path("league", FILES[path.name]))
    edit(WORKFLOW, "LEAGUE_MINUTES: 20", "LEAGUE_MINUTES: 30")
    assert ".gitlab-ci.yml: updated" in upgrade()
    edit(WORKFLOW, "LEAGUE_MINUTES: 30", "LEAGUE_MINUTES: 20")
    assert all(Path("league", path).read_text() == template(name) for name, path in FILES.items())


def test_each_attempt_of_a_run_packs_its_site_under_a_name_that_the_publishing_job_is_told():
    upgrade()
    jobs = yaml.safe_load(WORKFLOW.read_text())["jobs"]
    (packing,) = [step for step in jobs["play"]["steps"] if step.get("id") == "site"]
    assert packing["with"]["name"] == jobs["play"]["outputs"]["artifact"]
    assert "${{ github.run_attempt }}" in packing["with"]["name"]
    assert jobs["publish"]["steps"][0]["with"] == {"artifact_name": "${{ needs.play.outputs.artifact }}"}


def test_edits_are_merged_and_line_ends_are_kept():
    edit(WORKFLOW, "name: League\n", "name: Ligue d'été\n")
    WORKFLOW.write_bytes(WORKFLOW.read_bytes().replace(b"\n", b"\r\n"))
    Path("league/README.md").write_bytes(b"Notre ligue, \xe0 nous\n")
    assert "league.yml: updated, with your edits kept" in upgrade()
    assert WORKFLOW.read_text() == template("workflow.yml").replace("name: League\n", "name: Ligue d'été\n")
    assert b"\r\n" in WORKFLOW.read_bytes()
    assert Path("league/README.md").read_bytes() == b"Notre ligue, \xe0 nous\n"
    assert "is up to date" in upgrade()


def test_edits_that_clash_are_left_alone_with_the_new_version_beside_them():
    edit(WORKFLOW, "17 3 * * 1", "0 4 * * 5")
    edited, beside = WORKFLOW.read_text(), Path(f"{WORKFLOW}.new")
    assert "league.yml: left as it is" in upgrade()
    assert (WORKFLOW.read_text(), beside.read_text()) == (edited, template("workflow.yml"))
    assert (WEEKLY.exists(), Path(f"{WEEKLY}.new").exists()) == (False, True)
    edit(beside, "LEAGUE_MINUTES: 20", "LEAGUE_MINUTES: 30")
    before = contents()
    upgrade()
    assert contents() == before
    beside.replace(WORKFLOW)
    assert "is up to date" in upgrade()


def test_a_new_source_replaces_only_the_referees_pin():
    path, new = Path("league/referee-source.txt"), "git+https://example.org/epervier-arena@v0.2.0"
    upgrade("--source", new)
    path.write_text(path.read_text() + "./vendor/my_game-1.0-py3-none-any.whl\n")
    upgrade("--source", new.replace("0.2", "0.3"))
    assert path.read_text().splitlines()[3:] == [
        new.replace("0.2", "0.3"),
        "./vendor/my_game-1.0-py3-none-any.whl",
    ]
    assert "must be pinned" in refused("init", "league", "--upgrade", "--source", "somewhere")
    assert "league.toml: is missing" in refused("init", "elsewhere", "--upgrade")
