"""The grades of an ordinary tournament, whose bots came from a Moodle or Canvas download."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from referee.arena.grade_sheet import Grade, GradeSheet
from referee.build.students import Student, read_label
from referee.classroom.headings import letters_of, words_of
from referee.classroom.people import Person, describe
from referee.inputs.values import quote
from referee.store.store import Store
from referee.store.students import load_students
from referee.tournament.bot_names import name_students
from referee.tournament.results import Results
from referee.tournament.tabulate import tabulate


def download_sheet(store: Store, listed: Sequence[Person] | None) -> GradeSheet:
    results = tabulate(store)
    bots = [*(row.bot for row in results.standings), *(absent.bot for absent in results.not_entered)]
    owners, notices = load_students(store), []
    if not owners:
        built_in = {row.bot for row in results.standings if not re.match("[0-9a-f]{32}", row.hash)}
        owners = {bot: _student_in(bot) for bot in bots if bot not in built_in}
        notices.append("This folder does not say whose the bots are, so students go by their bots' names.")
    if others := [bot for bot in bots if bot not in owners]:
        notices.append(f"These bots are no student's, and have no row: {', '.join(others)}")
    if not results.complete:
        notices.append(f"Only {results.matches:,} of its {results.scheduled:,} matches have been played.")

    by_student = defaultdict(list)
    for bot in bots:
        if bot in owners:
            by_student[owners[bot]].append(bot)
    names = name_students(by_student)
    grades = {own: _grade(names[own], by_student[own], results) for own in sorted(by_student)}
    if listed is None:
        return GradeSheet("the tournament", list(grades.values()), notices)
    rows, unmatched = _with_list(grades, listed)
    return GradeSheet("the tournament", rows, [*notices, *unmatched])


def _student_in(bot: str) -> Student:
    """The student that a bot's name shows, as in `Ann Lee (12)` or `mine (leeann_12_345_bot)`."""
    found = re.fullmatch(r"(.+?) \((.+)\)", bot)
    for text in (found[2], found[1]) if found else (bot,):
        if label := read_label(text):
            return label.student
    return Student(found[1], found[2]) if found and found[2].isdecimal() else Student(bot)


def _grade(name: str, bots: Sequence[str], results: Results) -> Grade:
    if rows := [row for row in results.standings if row.bot in bots]:
        if not rows[0].matches:
            return Grade(name, {}, rows[0].bot, note="has not played")
        note = f"best of {len(rows)} bots" if len(rows) > 1 else ""
        return Grade(name, {}, rows[0].bot, standing=rows[0], note=note)
    cause = next(absent.cause for absent in results.not_entered if absent.bot in bots)
    return Grade(name, {}, note="not entered: " + cause.partition("\n")[0])


def _with_list(grades: dict[Student, Grade], listed: Sequence[Person]) -> tuple[list[Grade], list[str]]:
    """The list's rows, then the submissions that match none of them, and a notice about each of those."""
    by_spelling = defaultdict(list)
    for person in listed:
        for spelling in _spellings(person):
            by_spelling[spelling].append(person)
    candidates = {student: _candidates(student, by_spelling, listed) for student in grades}
    claims = defaultdict(list)
    for student, people in candidates.items():
        for person in people:
            claims[person].append(student)

    rows, left = [], dict(grades)
    for person in listed:
        students = claims[person]
        if len(students) == 1 and len(candidates[students[0]]) == 1:
            rows.append(replace(left.pop(students[0]), columns=person.columns))
        else:
            rows.append(Grade(person.name, person.columns, note="not matched" if students else ""))
    is_unknown = any(not candidates[student] for student in left)
    absence = "no submission matched" if is_unknown else "never submitted"
    rows = [row if row.bot or row.note else replace(row, note=absence) for row in rows]
    notices = []
    for student, grade in left.items():
        choices = " or ".join(map(describe, candidates[student]))
        why = f"could be {choices}" if choices else "is not in the list"
        notices.append(f"Not matched: {quote(grade.name)} {why}, and has a row at the end.")
        rows.append(replace(grade, note="; ".join(filter(None, ["not matched", grade.note]))))
    return rows, notices


def _spellings(person: Person) -> set[str]:
    """Canvas writes `leeann` for Ann Lee, and Moodle may put either name first."""
    words = words_of(person.name)
    turned = {"".join(words[start:] + words[:start]) for start in range(len(words))}
    return turned | {letters_of(cell) for cell in person.ids.values() if not cell.isdecimal()}


def _candidates(
    student: Student, by_spelling: dict[str, list[Person]], listed: Sequence[Person]
) -> list[Person]:
    named = by_spelling.get(letters_of(student.name), [])
    if not named and (found := re.fullmatch(r".+ \((.+)\)", student.name)):
        named = by_spelling.get(letters_of(found[1]), [])
    if not student.number:
        return named
    numbered = [person for person in listed if _platform_number(person) == student.number]
    # Another platform's number may be the same by chance, so the name must agree at least in part.
    alike = [
        person
        for person in numbered
        if any(word in letters_of(student.name) for word in words_of(person.name))
    ]
    return (
        [person for person in named if person in numbered]
        or alike
        or [
            person for person in named if len(named) > 1 or _platform_number(person) in (None, student.number)
        ]
    )


def _platform_number(person: Person) -> str | None:
    """The number in a download's file names: `Participant 12` in Moodle's worksheet, and Canvas's `ID`."""
    for cell in person.columns.values():
        if found := re.fullmatch(r"(?:Participante?|Teilnehmer/in) ?(\d+)", cell):
            return found[1]
    is_from_canvas = any(heading.startswith("SIS ") or heading == "Section" for heading in person.columns)
    return person.columns.get("ID") if is_from_canvas else None
