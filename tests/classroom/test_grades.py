import csv
import shutil
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

import openpyxl
import pytest

from referee.arena.grades import grade_sheet
from referee.build.students import Student
from referee.store.arena_state import ArenaState
from referee.store.entrants import Entrants, Version
from referee.store.finals import save_entries
from referee.store.opening import open_store
from referee.store.students import save_students
from referee.store.tournament_state import LADDER, ExcludedBot, TournamentState
from tests.support.commands import ROOT, referee, refused
from tests.support.folders import quick_bot, results, tournament

PLAYED = ROOT / "tests/stored/version-1/epervier"
TIME = datetime(2027, 5, 3, 12, tzinfo=UTC)
BEST, MIDDLE, WORST = results(PLAYED)["standings"]


def grades(*flags, out="arena"):
    done = referee("grades", "--out", out, *flags)
    return list(csv.DictReader(done.stdout.splitlines())), done.stderr


def cells(rows, *headings):
    return [tuple(row[heading] for heading in headings) for row in rows]


@pytest.fixture
def arena():
    """Ann has the best and the worst bot of a stored tournament, which stands for the ladder."""
    shutil.copytree(PLAYED, "arena")
    Path("class.csv").write_text("Name,score\nAnn,=1\nBob,\nCy,\nDi,\n")
    referee("invite", "class.csv", "--out", "arena")
    with open_store(Path("arena")) as store:
        state, entrants = TournamentState.load(store), Entrants(store)
        replace(state, schedule=replace(state.schedule, format=LADDER)).save(store)
        for name, row in ("Ann", BEST), ("Ann", WORST), ("Bob", MIDDLE):
            entrants.add(entrants.named(name), row["bot"], Version(row["bot"], 1, row["hash"], "a.zip", TIME))
        entrants.revoke("Di")
        yield store


def add_final(folder, number, entries=None):
    shutil.copytree(PLAYED, folder)
    with open_store(Path(folder)) as store:
        ArenaState(store).set_final_number(number)
        if entries:
            save_entries(store, entries)


def test_the_ladder_gives_every_student_a_row(arena):
    Entrants(arena).withdraw(MIDDLE["bot"])
    referee("invite", "Ed", "--out", "arena")
    rows, said = grades()
    assert "from the ladder" in said
    assert ",".join(rows[0]).startswith("Name,score (list),bot,version,submitted_at,rank,score,rating,")
    assert cells(rows, "Name", "bot", "note") == [
        ("Ann", WORST["bot"], ""),
        ("Bob", "", "withdrawn"),
        ("Cy", "", "never submitted"),
        ("Di", "", "revoked"),
        ("Ed", "", "never submitted"),
    ]
    assert cells(rows[:1], "score (list)", "version", "submitted_at") == [("'=1", "1", TIME.isoformat())]
    ArenaState(arena).set_bots_in_final(2)
    assert cells(grades()[0][:1], "bot", "note") == [(BEST["bot"], "best of 2 bots")]
    assert "no final is over" in refused("grades", "--out", "arena", "--final")


def test_a_final_is_chosen_and_outlasts_a_revocation(arena):
    add_final("arena/final", 1)  # as release 0.1.0 left it
    add_final("arena/finals/2", 2, Entrants(arena).versions()[1:2])
    Entrants(arena).revoke("Ann")
    rows, said = grades()
    assert "from final 2" in said
    assert cells(rows[:2], "bot", "note") == [(WORST["bot"], "revoked since"), ("", "not entered")]
    assert grades("--final")[0] == rows
    first = grades("--final", "1")[0]
    assert cells(first[:2], "bot", "rank", "score", "rating") == [
        tuple(str(row[key]) for key in ("bot", "rank", "score", "rating")) for row in (BEST, MIDDLE)
    ]
    assert grades(out="arena/final")[0] == first
    assert grades("--ladder")[0][0]["note"] == "revoked"
    assert "the finished ones are 1, 2" in refused("grades", "--out", "arena", "--final", "3")


def test_files_hold_text_as_text_and_numbers_as_numbers(arena):
    grades("--to", "grades.csv")
    assert Path("grades.csv").read_text(encoding="utf-8") == grade_sheet(Path("arena"), None).to_csv()
    grades("--to", "grades.xlsx")
    sheet = openpyxl.load_workbook("grades.xlsx").active
    assert (sheet["B2"].value, sheet["B2"].data_type, sheet["D2"].value) == ("=1", "s", 1)
    assert ".csv or .xlsx" in refused("grades", "--out", "arena", "--to", "grades.pdf")


def test_a_download_is_matched_with_a_list_only_where_that_is_certain():
    shutil.copytree(PLAYED, "cup")
    with open_store(Path("cup")) as store:
        replace(TournamentState.load(store), excluded=(ExcludedBot("raybob", "no bot.toml"),)).save(store)
        owners = [Student("leeann", "12"), Student("leeann", "11"), Student("foxcy", "15")]
        by_bot = dict(zip((row["bot"] for row in (BEST, MIDDLE, WORST)), owners, strict=True))
        save_students(store, by_bot | {"raybob": Student("raybob", "13")})
    Path("canvas.csv").write_text(
        'Student,ID,Section\n"Lee, Ann",11,A\n"Lee, Ann",12,A\n"Ray, Bob",13,A\n"Fox, Cy",15,A\n"Oz, Di",14,A'
    )
    assert cells(grades("--list", "canvas.csv", out="cup")[0], "ID", "bot", "note") == [
        ("11", MIDDLE["bot"], ""),
        ("12", BEST["bot"], ""),
        ("13", "", "not entered: no bot.toml"),
        ("15", WORST["bot"], ""),
        ("14", "", "never submitted"),
    ]
    Path("other.csv").write_text("Name,Email\nAnn Lee,a@x.org\nAnn Lee,b@x.org\nCy Fox,c@x.org\n")
    rows, said = grades("--list", "other.csv", out="cup")
    assert cells(rows[:3], "bot", "note") == [("", "not matched"), ("", "not matched"), (WORST["bot"], "")]
    assert '"leeann (11)" could be' in said
    assert '"raybob" is not in the list' in said
    assert len(rows) == 6


@pytest.mark.long
def test_a_moodle_download_is_graded():
    quick_bot("download/Zoé Martin_11_assignsubmission_file", name="Falcon")
    Path("download/Li Wei_12_assignsubmission_file").mkdir()
    Path("download/Li Wei_12_assignsubmission_file/notes.txt").write_text("none")
    referee("run", tournament(bots=["download", "random"], deals=1), "--out", "cup", "--jobs", "1")
    Path("class.csv").write_text("Nom;Prénom\nMartin;Zoé\nWei;Li\nRoy;Al\n", encoding="utf-8")
    rows, said = grades("--list", "class.csv", out="cup")
    assert [(row["Nom"], bool(row["rank"]), row["note"].partition(":")[0]) for row in rows] == [
        ("Martin", True, ""),
        ("Wei", False, "not entered"),
        ("Roy", False, "never submitted"),
    ]
    assert "have no row: random" in said
