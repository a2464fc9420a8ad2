import csv
import io
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from referee.classroom.grade_sheet import NEVER_SUBMITTED, Grade, GradeSheet
from referee.classroom.reading import ListChoices, read_class_list
from referee.classroom.worksheet import fill_column, with_cells
from referee.inputs.errors import InputError

# Moodle's import needs the identifier and the time of the last change, and overwrites feedback that differs.
MOODLE = (
    'Identifier,"Full name",Grade,"Maximum Grade","Last modified (grade)","Feedback comments"\r\n'
    '"Participant 1","Zoé  Martin",{},20.00,"Monday, 3 May 2027, 9:00 AM","- good,\r\n- ""late"""\r\n'
    '"Participant 2","Li Wei",{},20.00,-,=1+1\r\n'
)
# Canvas takes any column that it does not know for a new assignment.
CANVAS = (
    "Student;ID;SIS Login ID;Section;Quiz (6);Lab (7);Final Score\n;;;;;Manual Posting;\n"
    "    Points Possible;;;;5,00;10,00;(read only)\n"
    "Martin, Zoé;1;007;A;-2,00;{};\nWei, Li;2;lw;A;;{};\nOz, Di;3;do;A;;EX;\nStudent, Test;4;;A;;;"
)


def filled(data, column, *marks):
    Path("class.csv").write_bytes(data)
    class_list = read_class_list(Path("class.csv"), ListChoices())
    grades = [
        Grade(row, mark=0, notes=[mark]) if mark == NEVER_SUBMITTED else Grade(row, mark=mark)
        for row, mark in zip(class_list.students, marks, strict=True)
    ]
    return fill_column(class_list, column, GradeSheet("a test", grades, highest_mark=20))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
def test_moodles_worksheet_changes_only_in_its_grades(encoding):
    data, notices = filled(MOODLE.format("", "3.00").encode(encoding), "grade", 12.5, None)
    assert data == MOODLE.format("12.50", "3.00").encode(encoding)
    assert notices == ['Filled "Grade" for 1 of 2 students.', 'Left as it was for: "Li Wei" (Participant 2)']


def test_canvass_gradebook_keeps_its_decimal_comma_and_its_excused_students():
    data, notices = filled(CANVAS.format("", "4,00").encode(), "Lab", 12.5, 0, 0)
    assert data == CANVAS.format("12,50", "0,00").encode()
    assert notices[1:] == [
        "The marks are out of 20, and are not scaled to 10,00.",
        'Left as it was for: "Oz, Di" (do)',
        'Replaced an earlier mark for: "Wei, Li" (lw)',
    ]


def test_an_excuse_stays_and_so_does_the_mark_for_work_that_is_not_here():
    text = "Nom;Note\nAl;ABJ\nBo;N/A\nCy;12,5\nDi;{}\nMoy. de la classe :;\n"
    data, notices = filled(text.format("-").encode(), "Note", 8, 8, NEVER_SUBMITTED, NEVER_SUBMITTED)
    assert data == text.format("0,00").encode()
    assert notices[1:] == ['Left as it was for: "Al", "Bo", "Cy"', 'No bot plays, so 0 for: "Di"']


def test_a_comma_between_thousands_is_no_decimal_sign():
    assert filled(b'Name,Points,Lab\nAl,"1,500",', "Lab", 8.5).data.endswith(b",8.50")


@pytest.mark.parametrize(
    "heading", ["Lab [Total Pts: 10 Score] |7", "Lab Points Grade <Numeric MaxPoints:10>"]
)
def test_blackboard_and_brightspace_give_the_maximum_in_the_heading(heading):
    data, notices = filled(f"Username,{heading}\nzm".encode(), "Lab", 8)
    assert data.endswith(b"\nzm,8.00")
    assert "not scaled to 10" in notices[1]


@pytest.mark.parametrize(
    ("text", "column", "marks", "problem"),
    [
        (MOODLE, "Grade", (20.5, 1), "Moodle would skip any above 20.00"),
        (MOODLE, "Maximum grade", (1, 1), "never imported"),
        (MOODLE, "Identifier", (1, 1), "says who the students are"),
        (CANVAS, "Final Score", (1, 1, 1), "never imported"),
        (CANVAS.replace("read only", "lecture seule"), "Final Score", (1, 1, 1), "never imported"),
        ('Identifier,Status,Grade,Scale\nParticipant 1,,,"Fail\nPass"', "Grade", (1,), "a word of its scale"),
        (CANVAS, "Project", (1, 1, 1), 'no column "Project"'),
        (CANVAS.replace("Quiz", "Lab"), "Lab", (1, 1, 1), "columns 5 and 6"),
    ],
)
def test_what_the_platform_would_not_import_is_refused(text, column, marks, problem):
    with pytest.raises(InputError, match=problem):
        filled(text.format("", "").encode(), column, *marks)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.text(' a,"\r\né', max_size=30), st.integers(0, 2), st.data())
def test_any_csv_keeps_its_other_cells(text, column, data):
    def table(text):
        return list(csv.reader(io.StringIO(text, newline=""), skipinitialspace=True))

    text = f'a\n{text}"\na'
    wanted = table(text)
    number = data.draw(st.integers(1, max(len(wanted) - 1, 1)))
    row = wanted[number - 1]
    row += [""] * (column + 1 - len(row))
    row[column] = "1,5"
    assert table(with_cells(text.encode(), ",", column, {number: "1,5"}).decode()) == wanted
