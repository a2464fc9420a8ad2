"""A run writes its outputs again only if they would differ."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from referee.report import refresh
from tests.support.commands import referee
from tests.support.folders import quick_bot, tournament
from tests.support.open_files import held_open

FOLDER = Path("results/cup")
INDEX = FOLDER / "site/index.html"


def run(status=0, **keys):
    usual = {"bots": [quick_bot("first"), quick_bot("last", "moves[-1]")], "options": {"max_turns": 2}}
    return referee("run", tournament(**usual | {"deals": 1, "seed": None} | keys), "--jobs", 1, status=status)


def rewrites(**keys):
    before = INDEX.stat()
    run(**keys)
    return (INDEX.stat().st_ino, INDEX.stat().st_mtime_ns) != (before.st_ino, before.st_mtime_ns)


def contents():
    return {path: path.read_bytes() for path in FOLDER.rglob("*") if path.is_file() and path.suffix != ".db"}


def test_a_run_with_nothing_new_leaves_the_outputs_and_says_the_same():
    site = {"replays": 2, "analysis_s": 1}
    first, written = run(site=site), contents()
    assert not rewrites(site=site)
    assert run(site=site).stdout == first.stdout
    assert contents() == written


def test_other_settings_are_shown_though_no_match_is_played():
    run()
    assert rewrites(language="fr")
    assert 'lang="fr"' in INDEX.read_text()
    run(language="fr", gates={"min_rank": {"absent": 1}}, status=1)
    assert "absent" in (FOLDER / "summary.md").read_text()


def test_an_output_that_was_edited_or_deleted_comes_back():
    run()
    written = contents()
    for path in (
        FOLDER / "standings.csv",
        next(FOLDER.glob("site/replays/*")),
        next(FOLDER.glob("schemas/*")),
    ):
        for spoil in (Path.unlink, lambda file: file.write_text("spoilt")):
            spoil(path)
            run()
            assert path.read_bytes() == written[path]


def test_a_renamed_part_of_the_site_comes_back_and_a_moved_results_folder_is_left_alone():
    run()
    (FOLDER / "site/replays").rename(FOLDER / "site/replays.old")
    run()
    assert list(FOLDER.glob("site/replays/*"))
    written = INDEX.stat().st_mtime_ns
    FOLDER.rename("moved")
    referee("run", "cup.toml", "--out", "moved")
    assert Path("moved/site/index.html").stat().st_mtime_ns == written


def test_a_change_to_the_store_the_analyses_or_a_games_code_is_noticed(monkeypatch):
    Path("game").mkdir()
    monkeypatch.setattr(refresh, "game_package_paths", lambda: [Path("game")])
    run()
    with closing(sqlite3.connect(FOLDER / "arena.db")) as db, db:
        db.execute("INSERT INTO facts VALUES ('later', '1')")
    assert rewrites()
    referee("analyse", FOLDER)
    run()
    assert list(FOLDER.glob("site/analysis/*"))
    Path("game/text.py").touch()
    assert rewrites()
    assert not rewrites()


@pytest.mark.parametrize("name", ["standings.xlsx", "standings.csv"])
def test_a_file_that_was_open_in_a_spreadsheet_is_written_by_the_next_run(name, monkeypatch):
    run()
    monkeypatch.setattr("referee.report.files._RETRY_WAITS_S", ())
    with held_open(FOLDER / name):
        run(deals=2)
    stale = (FOLDER / name).read_bytes()
    run(deals=2)
    assert (FOLDER / name).read_bytes() != stale
