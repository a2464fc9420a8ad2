"""Awkward names and logs stay text in every output."""

import csv
import json
import tomllib
from pathlib import Path
from xml.etree import ElementTree

import jsonschema
import openpyxl
import pytest
from markdown_it import MarkdownIt

from referee.report.caveats import PUBLIC_DICE
from referee.report.match_index import MOST_LISTED, MatchIndex
from tests.support.commands import ROOT, referee
from tests.support.folders import matches, results
from tests.support.matches import random_record
from tests.support.played import AWKWARD, played

SHOWN = {name.replace("\x07", "\\x07").replace("\x1b", "\\x1b") for name in AWKWARD}


@pytest.fixture
def folder():
    return played(AWKWARD, name="<h1>*Cup*", deals=1, options={"max_turns": 2})


def test_in_the_spreadsheets(folder):
    with (folder / "standings.csv").open(encoding="utf-8", newline="") as file:
        assert {row["bot"] for row in csv.DictReader(file)} == SHOWN - {"=1+1"} | {"'=1+1"}
    book = openpyxl.load_workbook(folder / "standings.xlsx")
    assert {row[1] for row in list(book["Standings"].values)[1:]} == SHOWN
    assert {cell.data_type for sheet in book for row in sheet for cell in row} == {"s", "n"}
    assert [row[:3] for row in book["Grids"].values][2] == (
        "Round 1",
        "X",
        matches()[0]["details"]["grid"][0][1],
    )


def test_in_the_summary(folder):
    text = (folder / "summary.md").read_text().replace(f"> **Warning:** {PUBLIC_DICE}", "")
    tokens = MarkdownIt("commonmark").enable("table").parse(text)
    inline = [token.children for token in tokens if token.type == "inline"]
    assert {child.type for children in inline for child in children} == {"text"}
    assert {"".join(child.content for child in children) for children in inline} >= SHOWN | {"<h1>*Cup*"}


def test_in_the_junit_file_and_the_badges(folder):
    cases = {
        case.get("name"): case.find("failure")
        for case in ElementTree.parse(folder / "junit.xml").iter("testcase")
    }
    assert cases.keys() == SHOWN | {"<u>"}
    assert {name for name, failure in cases.items() if failure is not None} == {"=1+1", "<u>"}
    assert "]]> [/red]" in cases["=1+1"].text
    badges = [ElementTree.parse(path) for path in (folder / "site/badges").iterdir()]
    assert {badge.find(".//{*}text").text for badge in badges} == SHOWN


def test_in_the_terminal_and_report_writes_the_same_files_again(folder):
    before = {path: path.read_bytes() for path in folder.rglob("*.*") if path.suffix not in (".db", ".xlsx")}
    for path in before:
        path.unlink()
    shown = referee("report", folder).stdout + referee("replay", folder, matches()[-1]["id"]).stdout
    assert all(name in shown for name in SHOWN)
    assert not {"\x1b", "\x07", "\x00"} & set(shown)
    assert {path: path.read_bytes() for path in before} == before


def test_the_schemas_fit_the_files(folder):
    def errors(kind, data):
        schema = json.loads((folder / f"schemas/{kind}.schema.json").read_text())
        jsonschema.Draft202012Validator.check_schema(schema)
        return [error.message for error in jsonschema.Draft202012Validator(schema).iter_errors(data)]

    assert errors("results", results()) == []
    for kind, pattern in ("tournament", "tournaments/*.toml"), ("manifest", "sample_bots/*/bot.toml"):
        assert not any(errors(kind, tomllib.loads(path.read_text())) for path in ROOT.glob(pattern))
        assert errors(kind, {"nonsense": 1})


def test_a_site_can_leave_logs_out():
    played(AWKWARD[:2], deals=1, options={"max_turns": 2}, site={"logs": False})
    assert not [path for path in Path("results/cup/site").rglob("*.*") if "onerror=alert" in path.read_text()]


def test_what_the_pages_hold_is_bounded_however_many_matches_there_are():
    result, match_index = random_record().result, MatchIndex(30_000, replays=200)
    for number in range(30_000):
        match_index.add(type(result)(**vars(result) | {"id": f"{number:012x}"}))
    assert (len(match_index.listed), len(match_index.replays())) == (MOST_LISTED, 200)
    assert sum(map(len, match_index.listed)) < 3 << 20
