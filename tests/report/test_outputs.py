"""Every run writes all its outputs."""

from pathlib import Path

import pytest

from tests.support.commands import referee
from tests.support.folders import quick_bot, tournament
from tests.support.open_files import held_open

FOLDER = Path("results/cup")
INDEX = FOLDER / "site/index.html"


def run(status=0, **keys):
    usual = {"bots": [quick_bot("first"), quick_bot("last", "moves[-1]")], "options": {"max_turns": 2}}
    return referee("run", tournament(**usual | {"deals": 1, "seed": None} | keys), "--jobs", 1, status=status)


def contents():
    """A workbook is left out, since it holds the time at which it was written."""
    files = (path for path in FOLDER.rglob("*") if path.is_file() and path.suffix not in (".db", ".xlsx"))
    return {path: path.read_bytes() for path in files}


def test_other_settings_are_shown_though_no_match_is_played():
    run()
    run(language="fr")
    assert 'lang="fr"' in INDEX.read_text()
    run(language="fr", gates={"min_rank": {"absent": 1}}, status=1)
    assert "absent" in (FOLDER / "summary.md").read_text()


def test_a_run_with_nothing_new_gives_the_same_files_even_if_some_were_spoilt():
    run()
    written = contents()
    (FOLDER / "standings.csv").write_text("spoilt")
    next(FOLDER.glob("site/replays/*")).unlink()
    next(FOLDER.glob("schemas/*")).unlink()
    run()
    assert contents() == written


@pytest.mark.parametrize("name", ["standings.xlsx", "standings.csv"])
def test_a_file_that_was_open_in_a_spreadsheet_is_written_by_the_next_run(name, monkeypatch):
    run()
    monkeypatch.setattr("referee.report.files._RETRY_WAITS_S", ())
    with held_open(FOLDER / name):
        run(deals=2)
    stale = (FOLDER / name).read_bytes()
    run(deals=2)
    assert (FOLDER / name).read_bytes() != stale
