"""However a store is damaged, a command names the cause. `referee()` fails on "a bug in the referee"."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from referee.inputs.errors import MachineError
from referee.store.opening import open_store
from referee.tournament.publication import publish
from tests.support.commands import ROOT, referee

GARBAGE = ["", "{", "null", "[]", "{}", '"text"', "7", b"\xff"]
COLUMNS = {
    "facts": ["json"],
    "shared": ["json"],
    "runs": ["time", "json"],
    "matches": ["summary", "bots", "containment", "terms", "answers", "seed", "deal", "trace"],
}


def damaged(game, statement, *values):
    shutil.rmtree("cup", ignore_errors=True)
    shutil.copytree(ROOT / "tests/stored/version-1" / game, "cup")
    with closing(sqlite3.connect("cup/arena.db")) as db, db:
        db.execute(statement, values)


def complaints():
    """What `verify` and `report` say. Not every change is damage to both of them."""
    done = [referee(command, "cup", status=None) for command in ("verify", "report")]
    assert all(run.returncode in (0, 1, 2) for run in done), [run.stderr for run in done]
    return "".join(run.stdout + run.stderr for run in done if run.returncode)


@pytest.mark.parametrize(("table", "column"), [(t, column) for t in COLUMNS for column in COLUMNS[t]])
def test_garbage_in_a_column(table, column):
    for garbage in GARBAGE:
        damaged("epervier", f"UPDATE OR IGNORE {table} SET {column} = ?", garbage)
        said = complaints()
    assert "cup" in said


@pytest.mark.parametrize("table", ["facts", "shared", "matches", "schedule", "runs"])
def test_a_missing_table(table):
    damaged("epervier", f"DROP TABLE {table}")
    assert f"is damaged, or is not an arena's store: no such table: {table}" in complaints()


def test_a_missing_or_wrong_key_in_the_settings():
    damaged("strategie", "SELECT 1")
    with open_store(Path("cup")) as store:
        settings = store.metadata("contest")
    for key in settings:
        without = {other: value for other, value in settings.items() if other != key}
        damaged("strategie", "UPDATE facts SET json = ? WHERE name = 'contest'", json.dumps(without))
        assert f"the tournament's settings cannot be read ('{key}' is missing)" in complaints()
    for key in "terms", "plan", "bots", "seed", "site", "kind", "language":
        wrong = json.dumps(settings | {key: [[1]]})
        damaged("strategie", "UPDATE facts SET json = ? WHERE name = 'contest'", wrong)
        assert "is damaged" in complaints()


def test_a_match_whose_details_are_lost():
    damaged("strategie", "UPDATE matches SET summary = json_set(CAST(summary AS TEXT), '$[1]', json('{}'))")
    assert "is damaged: a match cannot be read" in complaints()


def test_a_real_bug_is_not_blamed_on_the_store():
    damaged("epervier", "SELECT 1")
    with pytest.raises(KeyError), open_store(Path("cup")):
        raise KeyError


def test_a_report_cannot_write_to_the_store():
    damaged("epervier", "SELECT 1")
    with pytest.raises(MachineError, match="readonly"), open_store(Path("cup")) as store:
        publish(store, lambda store, publication: store.set_metadata("closed", True))
