"""Outputs are written and served alike on every system. `.ci/platforms` also runs this folder under Wine."""

import json
import mimetypes
from asyncio import run
from pathlib import Path
from unittest.mock import patch

import pytest

from referee.arena.web.site_files import SiteFiles
from referee.report.exports.schemas import schemas
from referee.report.files import write_text
from tests.support.commands import referee
from tests.support.open_files import held_open
from tests.support.played import played


@pytest.fixture
def folder():
    return played(["ann", "bob"], deals=1, options={"max_turns": 2})


@pytest.mark.parametrize("name", ["standings.xlsx", "standings.csv"])
def test_an_open_spreadsheet_is_named_and_the_other_outputs_are_written(folder, name, caplog):
    (folder / "site/index.html").unlink()
    with held_open(folder / name):
        referee("report", folder)
    assert f"{name} was not updated" in caplog.text
    assert (folder / "site/index.html").exists()
    assert not list(folder.glob("*.part"))


def test_results_that_cannot_be_replaced_are_an_error(folder):
    with held_open(folder / "results.json"):
        assert "results.json" in referee("report", folder, status=3).stderr


def test_a_page_is_replaced_once_its_reader_has_closed_it():
    page = Path("index.html")
    write_text(page, "old")
    with held_open(page) as file, patch("time.sleep", lambda _: file.close()):
        write_text(page, "new")
        assert file.closed
    assert page.read_text() == "new"


@pytest.mark.parametrize(
    ("name", "media_type"), [("a.js", "text/javascript"), ("a.css", "text/css"), ("a.svg", "image/svg+xml")]
)
def test_a_files_type_does_not_depend_on_the_systems_table(name, media_type, monkeypatch):
    mimetypes.init()
    monkeypatch.setitem(mimetypes.types_map, Path(name).suffix, "text/plain")
    assert mimetypes.guess_type(name)[0] == "text/plain"
    Path(name).touch()
    response = run(SiteFiles(Path()).get_response(name, {"type": "http", "method": "GET", "headers": []}))
    assert response.media_type == media_type


def test_the_installed_pydantic_can_write_the_schemas():
    assert all(json.loads(text)["properties"] for text in schemas().values())
