import random
from pathlib import Path

import pytest

from referee.classroom.matching import Matching
from referee.classroom.reading import ListChoices, read_class_list
from referee.classroom.senders import senders
from referee.classroom.sheets import csv_text
from referee.inputs.platforms import Student, read_label

WORKSHEET = "Identifier,Full name,Group\nParticipant 12,Li Wei,Red\nParticipant 40,Olivia O'Neil,Red\n"
GRADEBOOK = 'Student,ID,Section,Team\n"Wei, Li",12,A,Red 1\n"Noël-Roy, Zoé",40,A,Red 1\n"Oz, Di",41,A,Blue\n'
ROSTER = (
    "identifier,github_username,github_id,name,group_name\nAnn,a-dev,1001,dev,Team 1\nBob,dev,1002,,Team 2\n"
)
TAILS = (
    "identifier,github_username\nAnn Lee,a-dev\nBob,dev\nCy,a-ops\nDi,ops\nEd,ed\nFay,a-fay\nGus,hawk-ed\n"
)
LOGINS = "Last Name,First Name,Username\nLee,Ann,a_lee\nRay,Bob,lee\n"


def moodle(*names):
    return [f"{name}_assignsubmission_file" for name in names]


def canvas(*names):
    return [f"{name}_345_bot.zip" for name in names]


def matched(text, files):
    """For each row of the list, the position of the file that it gets."""
    Path("class.csv").write_text(text, encoding="utf-8")
    rows = read_class_list(Path("class.csv"), ListChoices()).students
    students = [label.student if (label := read_label(name)) else Student(name) for name in files]
    people = list(senders(students, rows).values())
    pairs = Matching(rows, people, with_groups=True).pairs
    return [people.index(pairs[row]) if row in pairs else None for row in rows]


CASES = {
    "a number and a name": (WORKSHEET, moodle("ONeil Olivia_40", "Li Wei_12"), [1, 0]),
    "a number and another row's name": (WORKSHEET, moodle("Olivia ONeil_12"), [None, None]),
    "a number and an unknown name": (WORKSHEET, moodle("Lin Weil_12"), [None, None]),
    "a name and an unknown number": (WORKSHEET, moodle("Li Wei_13"), [None, None]),
    "anonymous files": (WORKSHEET, moodle("Participant_40"), [None, 0]),
    "an anonymous worksheet": ("ID,Status\nTeilnehmer/in7,Offen\n", moodle("Teilnehmerin_7"), [0]),
    "a group with a student's number": (WORKSHEET, moodle("Red_12"), [0, 0]),
    "two groups of one name": (WORKSHEET, moodle("Red_1", "Red_2"), [None, None]),
    "a folder for each member": (WORKSHEET, moodle("Red-Li Wei_12", "Red-Olivia ONeil_40"), [0, 1]),
    "one of several groups": ('Name,Groups\nLi Wei,"TD 1, Red"\nDi Oz,TD 1\n', moodle("Red_1"), [0, None]),
    "a comma in a group's name": ('Name,Group\nLi Wei,"Al, Li"\nAl Oz,Al\n', moodle("Al_1"), [None, 0]),
    "Canvas": (GRADEBOOK, canvas("noëlroyzoé_LATE_40", "weili_12"), [1, 0, None]),
    "a group on Canvas": (GRADEBOOK, canvas("red1_40"), [0, 0, None]),
    "a group with an outsider's number": (GRADEBOOK, canvas("red1_41"), [None, None, None]),
    "another platform's numbers": (GRADEBOOK, moodle("Di Oz_12"), [None, None, 0]),
    "names only": ("Nom;Prénom\nWEI;Li\nNOEL ROY;Zoe\n", moodle("Zoé Noël-Roy_1", "Li Wei_2"), [1, 0]),
    "a name that may be turned round": ("Name\nLi Wei\nWei Li\n", moodle("Li Wei_1"), [None, None]),
    "the same letters": ("Name\nAnn Alee\n", moodle("Anna Lee_1"), [None]),
    "namesakes in the download": ("Name\nLi Wei\n", moodle("Li Wei_1", "Li Wei_2"), [None]),
    "clones": (ROSTER, ["tp-1-dev", "tp-1-A-Dev", "notes"], [1, 0]),
    "a clone that ends like a login": (ROSTER, ["hawk-b-dev"], [None, None]),
    "clones that fit two assignments": (TAILS, ["hawk-a-dev", "hawk-a-ops"], [None] * 7),
    "one clone that fits two": (TAILS, ["hawk-a-dev"], [None] * 7),
    "clones of strangers": (ROSTER, ["hawk-b-dev", "hawk-b-ops"], [None, None]),
    "one unclear clone among clear ones": (
        TAILS,
        ["hawk-a-dev", "hawk-a-fay", "hawk-a-x", "hawk-ops", "hawk-hawk-ed"],
        [None, None, None, 3, None, 1, 4],
    ),
    "a login that spells another's name": (TAILS, ["hawk-ann-lee", "hawk-dev"], [None, 1, *[None] * 5]),
    "teams' clones": (ROSTER, ["hawk-team-2", "hawk-team-1"], [1, 0]),
    "Blackboard": (
        LOGINS,
        [f"Lab_1_{who}_attempt_2027-05-03-10-01-00_a.zip" for who in ("lee", "a_lee")],
        [1, 0],
    ),
    "Brightspace": (LOGINS, ["12-7 - Bob Ray - May 3, 2027 905 PM"], [None, 0]),
    "formatted numbers": ("Name,SID\nAl,2201.0\nBo,2 202\n", ["2202", "002201"], [1, 0]),
    "folders": (
        "Name,Email,SID\nLi Wei,l@x.org,\nDi Oz,,00221\nAl,,\n",
        ["al", "L@x.org", "00221"],
        [1, 2, 0],
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_only_whole_keys_that_agree_make_a_match(case):
    text, files, wanted = CASES[case]
    assert matched(text, files) == wanted


FIRST_NAMES = ["Li", "Olivia", "Ann", "Anna", "Wei", "Zoé", "Zoe", "Jean-Li"]
LAST_NAMES = ["Li", "Wei", "Lee", "Alee", "Stone", "O'Lee"]


@pytest.mark.parametrize("platform", ["moodle", "canvas"])
def test_no_shuffling_renaming_or_namesake_gives_a_result_to_the_wrong_row(platform):
    found = 0
    for seed in range(150):
        dice = random.Random(seed)

        def name(dice=dice):
            return dice.choice(FIRST_NAMES), dice.choice(LAST_NAMES)

        names = {number: name() for number in dice.sample(range(1, 30), 12)}
        handed_in = dice.sample(list(names), 8)
        has_numbers = seed % 3 > 0
        listed = dice.sample(list(names), 10 if has_numbers else 12)
        # With nothing but names, a student who takes another's name cannot be told from that other.
        renamed = names | {number: name() for number in dice.sample(listed, 3 if has_numbers else 0)}
        if platform == "moodle":
            files = moodle(*(f"{names[n][0]} {names[n][1]}_{n}" for n in handed_in))
            rows = [
                ["Identifier", "Full name"],
                *([f"Participant {n}", " ".join(renamed[n])] for n in listed),
            ]
        else:
            files = canvas(*(f"{names[n][1]}{names[n][0]}_{n}".lower() for n in handed_in))
            rows = [["ID", "Student", "Section"], *([n, ", ".join(renamed[n][::-1]), "A"] for n in listed)]
        if not has_numbers:
            rows = [
                ["Name", "Email"],
                *([row[1], f"{n}@x.org"] for n, row in zip(listed, rows[1:], strict=True)),
            ]

        for number, position in zip(listed, matched(csv_text(rows), files), strict=True):
            assert position is None or handed_in[position] == number, seed
            if has_numbers and number in handed_in and renamed[number] == names[number]:
                assert position is not None, seed
            found += position is not None
    assert found > 600


def test_no_assignment_or_login_with_hyphens_gives_a_clone_to_the_wrong_row():
    logins = [start + end for start in ("", "a-", "1-", "a-1-", "hawk-") for end in ("dev", "ops", "lee")]
    found = 0
    for seed in range(400):
        dice = random.Random(seed)
        assignment = dice.choice(["hawk", "hawk-a", "hawk-1", "hawk-a-1"])
        start = dice.choice(["", "a-", "1-", "a-1-"])
        alike = [login for login in logins if login.startswith(start)]
        handed_in = dice.sample(alike, dice.randint(1, min(len(alike), 6)))
        # If most clones are strangers', nothing tells them from a listed class's under another assignment.
        strangers = dice.sample(handed_in, (len(handed_in) - 1) // 2)
        listed = sorted({*handed_in, *dice.sample(logins, 5)} - {*strangers})
        dice.shuffle(listed)
        rows = [["identifier", "github_username"], *([f"s{n}@x.org", own] for n, own in enumerate(listed))]
        clones = [f"{assignment}-{login}" for login in handed_in]

        for login, position in zip(listed, matched(csv_text(rows), clones), strict=True):
            assert position is None or handed_in[position] == login, seed
            found += position is not None
    assert found > 250


def test_an_unclear_clone_is_offered_with_each_student_whose_it_could_be():
    Path("class.csv").write_text(TAILS, encoding="utf-8")
    rows = read_class_list(Path("class.csv"), ListChoices()).students
    people = list(senders([Student("hawk-a-dev")], rows).values())
    assert Matching(rows, people).candidates == {people[0]: rows[:2]}
