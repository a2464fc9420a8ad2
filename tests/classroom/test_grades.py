import csv
import shutil
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

import openpyxl
import pytest

from referee.report.grades import grade_sheet
from referee.store.arena_state import ArenaState
from referee.store.entrants import Entrants, Version
from referee.store.finals import roll_of, save_entries, save_roll
from referee.store.marking import Marking, MarkScheme
from referee.store.opening import open_store
from referee.store.tournament_state import LADDER, TournamentState
from referee.store.uploads import Upload, UploadOutcome, Uploads
from tests.support.commands import ROOT, referee, refused
from tests.support.folders import quick_bot, results, tournament
from tests.support.zips import write_files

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


def test_a_refused_upload_is_told_with_its_time_and_cause(arena):
    steps = [{"name": "starts", "problem": "it cannot start\nTraceback"}]
    for name in "Bob", "Cy":
        Uploads(arena).save(
            Upload("1", Entrants(arena).named(name), TIME, outcome=UploadOutcome.REFUSED, steps=steps)
        )
    note = "upload refused at 2027-05-03 12:00 UTC: it cannot start"
    assert cells(grades()[0][1:3], "bot", "note") == [(MIDDLE["bot"], note), ("", note)]


def test_a_final_keeps_its_notes_whatever_happens_later(arena):
    add_final("arena/finals/1", 1, Entrants(arena).versions()[:1])
    with open_store(Path("arena/finals/1")) as store:
        save_roll(store, roll_of(Entrants(arena)))
    before = grades()[0]
    referee("invite", "Di", "--out", "arena")
    referee("invite", "Ed", "--out", "arena")
    Entrants(arena).add(Entrants(arena).named("Cy"), "late", Version("late", 1, "0" * 32, "a.zip", TIME))
    *after, latecomer = grades()[0]
    assert (after, latecomer["note"]) == (before, "invited after this final")


def test_a_final_that_kept_no_roll_knows_a_latecomer_by_its_grades(arena):
    add_final("arena/finals/1", 1, Entrants(arena).versions()[:1])
    Path("arena/finals/1/grades.csv").write_text("Name,bot\nAnn,best\nBob,\nCy,\nDi,\n")
    referee("invite", "Ed", "--out", "arena")
    Entrants(arena).add(Entrants(arena).named("Cy"), "late", Version("late", 1, "0" * 32, "a.zip", TIME))
    assert cells(grades()[0][2:], "note") == [
        ("never submitted",),
        ("revoked",),
        ("invited after this final",),
    ]


def test_an_entrant_that_a_list_lacks_is_paired_by_hand(arena):
    Path("new.csv").write_text("Name\nAnn Lee\nBob\nCy\nDi\n")
    assert cells(grades("--list", "new.csv")[0], "Name", "bot", "note") == [
        ("Ann Lee", "", "never invited"),
        ("Bob", MIDDLE["bot"], ""),
        ("Cy", "", "no submission matched"),
        ("Di", "", "revoked"),
        ("Ann", WORST["bot"], "not matched"),
    ]
    Path("pairs.csv").write_text("submission,student\nAnn,Ann Lee\n")
    rows = grades("--list", "new.csv", "--match", "pairs.csv")[0]
    assert cells(rows[::2], "bot", "note") == [(WORST["bot"], ""), ("", "never submitted")]


def played_download(*stored):
    """A results folder whose three bots are those students'. Earlier releases stored no platform."""
    shutil.copytree(PLAYED, "cup")
    with open_store(Path("cup")) as store:
        bots = (row["bot"] for row in (BEST, MIDDLE, WORST))
        store.set_metadata("students", dict(zip(bots, stored, strict=True)))


def test_what_is_left_over_is_paired_in_a_ready_file():
    played_download(["leeann", "12"], ["raybobby", "13"], ["teacher", "99"])
    Path("canvas.csv").write_text(
        'Student,ID,Section\n"Lee, Ann",11,A\n"Lee, Ann",12,A\n"Ray, Bob",13,A', encoding="utf-8"
    )
    rows, said = grades("--list", "canvas.csv", out="cup")
    assert cells(rows, "ID", "bot", "note") == [
        ("11", "", "no submission matched"),
        ("12", BEST["bot"], ""),
        ("13", "", "not matched"),
        ("", MIDDLE["bot"], "not matched"),
        ("", WORST["bot"], "not matched"),
    ]
    assert "add --match canvas-match.csv" in said
    ready = Path("canvas-match.csv")
    assert ready.read_text("utf-8-sig") == 'submission,student,could be\nraybobby,,"Ray, Bob"\nteacher,,\n'

    flags = ("--list", "canvas.csv", "--match", ready)
    ready.write_text("submission;student\nraybobby;Ray, Bob\nteacher;\n")
    grades(*flags, out="cup")
    assert 'raybobby,"Ray, Bob",\nteacher,,' in Path("canvas-match-2.csv").read_text("utf-8-sig")
    ready.write_text("submission,student\nraybobby,13\nteacher,nobody\n")
    assert cells(grades(*flags, out="cup")[0], "bot", "note") == [
        ("", "never submitted"),
        (BEST["bot"], ""),
        (MIDDLE["bot"], ""),
    ]
    ready.write_text('submission,student\nraybobby,"Lee, Ann"\nx,13\nteacher,Bob\nteacher,13\nleeann,13\n')
    problems = refused("grades", "--out", "cup", *flags)
    for problem in '2: "Lee, Ann" could be', "3: there is no sub", "4: no student", 'has "teacher" too':
        assert problem in problems


def test_canvas_groups_come_from_a_second_list():
    played_download(*([name, number, "canvas"] for name, number in [("red", "11"), ("b", "13"), ("c", "9")]))
    Path("canvas.csv").write_text('Student,ID,Section\n"Lee, Ann",11,A\n"Oz, Di",12,A\n"Ray, Bob",13,A')
    Path("groups.csv").write_text(
        "name,canvas_user_id,group_name\nAnn Lee,11,Red\nDi Oz,12,Red\nBob Ray,13,B"
    )
    assert "as --groups" in grades("--list", "canvas.csv", out="cup")[1]
    rows = grades("--list", "canvas.csv", "--groups", "groups.csv", out="cup")[0]
    assert [row["bot"] for row in rows[:3]] == [BEST["bot"], BEST["bot"], MIDDLE["bot"]]


@pytest.mark.parametrize(
    ("status", "note"),
    [
        ("Submitted for grading - 2 hours late", "no submission matched"),
        ("Remis pour évaluation", "no submission matched"),
        ("No submission", "never submitted"),
    ],
)
def test_a_student_whom_a_partial_download_lacks_is_not_said_to_have_handed_in_nothing(status, note):
    played_download(*(["Participant", str(number), "moodle"] for number in range(3)))
    lines = "".join(f"Participant {number},{status}\n" for number in range(4))
    Path("list.csv").write_text("Identifier,Status\n" + lines, encoding="utf-8")
    assert [row["note"] for row in grades("--list", "list.csv", out="cup")[0]] == ["", "", "", note]


def with_marks(store, **changes):
    marking = Marking(MarkScheme(8, {}, 2, 10), ())
    replace(TournamentState.load(store), marking=marking, **changes).save(store)


def test_an_unfinished_run_gives_no_marks():
    played_download(*([name, "", ""] for name in ("Ann", "Bob", "Cy")))
    Path("list.csv").write_text("Name,Grade\nAnn,\nBob,\nCy,\n")
    with open_store(Path("cup")) as store:
        with_marks(store, complete=False)
    assert cells(grades(out="cup")[0], "mark") == [("",)] * 3
    assert "not over" in refused("grades", "--out", "cup", "--list", "list.csv", "--into", "Grade")


def test_marks_wait_for_a_final_that_was_called_unless_the_ladder_is_chosen(arena):
    with_marks(arena)
    ArenaState(arena).set_final_number(1)
    flags = ("--list", "class.csv", "--into", "score")
    assert "final 1 is not over" in refused("grades", "--out", "arena", *flags)
    assert cells(grades(*flags, "--ladder")[0], "Name", "score")[2] == ("Cy", "0.00")


def test_a_submission_that_is_nobodys_is_said_to_count_in_the_rank():
    played_download(*([name, "", ""] for name in ("Ann", "Bob", "mine")))
    Path("list.csv").write_text("Name\nAnn\nBob\n")
    Path("pairs.csv").write_text("submission,student\nmine,nobody\n")
    with open_store(Path("cup")) as store:
        with_marks(store)
    assert '"mine" is nobody\'s, but' in grades("--list", "list.csv", "--match", "pairs.csv", out="cup")[1]


def test_a_download_of_a_payoff_game_gets_its_marks_into_the_worksheet():
    quick_bot("download/Zoé Martin_11_assignsubmission_file", games="*")
    write_files("download/Li Wei_12_assignsubmission_file", {"notes.txt": "none"})
    latecomer = quick_bot("late/Di Oz", games="*", name="shark")
    cup = tournament(
        game="openspiel:kuhn_poker", bots=["download", latecomer], marks={"entered": 8, "rank": 1.5}
    )
    referee("run", cup, "--out", "cup", "--jobs", "1")
    worksheet = (
        'Identifiant,Nom complet,Note,Note maximale\nParticipant11,Zoé Martin,{},"20,00"\n'
        'Participant12,Li Wei,{},"20,00"\nParticipant13,Al Roy,{},"20,00"\n'
        'Participant14,Di Oz,,"20,00"\n'
    )
    Path("notes.csv").write_text(worksheet.format("", "", ""), encoding="utf-8")
    rows, said = grades("--list", "notes.csv", out="cup")
    (own,) = (row for row in results("cup")["standings"] if row["bot"] == "Zoé Martin")
    assert [(row["payoff"], row["mark"], row["note"].partition(":")[0]) for row in rows] == [
        (str(float(own["payoff"])), "9.5", ""),
        ("", "0", "not entered"),
        ("", "0", "never submitted"),
        ("", "", "no submission matched"),
    ]
    assert "have no row: shark" in said
    grades("--list", "notes.csv", "--into", "Note", "--to", "filled.csv", out="cup")
    assert Path("filled.csv").read_text("utf-8") == worksheet.format('"9,50"', '"0,00"', '"0,00"')


def test_a_language_that_the_teacher_lacks_is_not_a_zero():
    quick_bot("download/Ann Lee_11_assignsubmission_file", run="no-such-interpreter bot.py")
    quick_bot("download/Bob Ray_12_assignsubmission_file", build="no-such-compiler bot.x")
    quick_bot("download/Cy Fox_13_assignsubmission_file", build="false")
    cup = tournament(bots=["download", "random", "greedy"], deals=1, marks={"entered": 8})
    referee("run", cup, "--out", "cup", "--jobs", "1")
    rows, _ = grades(out="cup")
    assert cells(rows, "name", "mark") == [("Ann Lee", ""), ("Bob Ray", ""), ("Cy Fox", "0")]
