"""The grades of an ordinary tournament, whose bots came from a platform's download or from folders."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from referee.classroom.grade_sheet import FIGURES, PAYOFF_FIGURES, Grade, GradeSheet
from referee.classroom.people import Person
from referee.classroom.senders import senders
from referee.inputs.platforms import Student, read_label
from referee.match.faults import FaultCode
from referee.store.store import Store
from referee.store.students import load_own_bots, load_students
from referee.tournament.results import Results, Row
from referee.tournament.tabulate import tabulate
from referee.translations.message import has_code


def tournament_sheet(store: Store, rows: Sequence[Person]) -> GradeSheet:
    """A grade for each submission. `rows` are those of the class list that they will be matched with."""
    results = tabulate(store)
    bots = [*(row.bot for row in results.standings), *(absent.bot for absent in results.not_entered)]
    owners, notices = load_students(store), []
    if not owners:
        built_in = {row.bot for row in results.standings if not re.match("[0-9a-f]{32}", row.hash)}
        owners = {bot: _student_in(bot) for bot in bots if bot not in built_in}
        notices.append("This folder does not say whose the bots are, so students go by their bots' names.")
    if others := [bot for bot in bots if bot not in owners]:
        notices.append(f"These bots are no student's, and have no row: {', '.join(others)}")

    by_student = defaultdict(list)
    for bot in bots:
        if bot in owners:
            by_student[owners[bot]].append(bot)
    people = senders(sorted(by_student), rows)
    grades = [_grade(person, by_student[student], results) for student, person in people.items()]
    unfinished = ""
    if not results.complete:
        grades = [replace(grade, mark=None) for grade in grades]
        notices.append(f"Only {results.matches:,} of its {results.scheduled:,} matches have been played.")
        unfinished = "the tournament is not over; run it again to finish it"
    own_bots = load_own_bots(store)
    everyone = senders({*by_student, *own_bots}, rows)
    return GradeSheet(
        "the tournament",
        grades,
        notices,
        results.marks.most if results.marks else None,
        has_rank_points=bool(results.marks and results.marks.rank),
        unfinished=unfinished,
        own_bots=[everyone[own] for own in own_bots],
    )


def best_grade(person: Person, rows: Sequence[Row]) -> Grade:
    """The grade of the bot with the highest mark, or else of the best ranked."""
    row = max(rows, key=lambda row: (row.matches > 0, row.mark.total if row.mark else 0, -row.rank))
    if not row.matches:
        return Grade(person, row.bot, notes=["has not played"])
    figures = {name: getattr(row, name) for name in (*FIGURES, *PAYOFF_FIGURES)}
    grade = Grade(person, row.bot, figures=figures, mark=row.mark.total if row.mark else None)
    return replace(grade, notes=[f"best of {len(rows)} bots"]) if len(rows) > 1 else grade


def _student_in(bot: str) -> Student:
    """The student that a bot's name shows, as in `mine (leeann_12_345_bot)`."""
    found = re.fullmatch(r"(.+?) \((.+)\)", bot)
    labels = map(read_label, (found[2], found[1]) if found else (bot,))
    return next((label.student for label in labels if label), Student(bot))


def _grade(person: Person, bots: Sequence[str], results: Results) -> Grade:
    if rows := [row for row in results.standings if row.bot in bots]:
        return best_grade(person, rows)
    cause = next(absent.cause for absent in results.not_entered if absent.bot in bots)
    # The teacher's machine may lack the student's language, which must not cost the student.
    mark = None if has_code(cause, f"faults.{FaultCode.PROGRAM_NOT_INSTALLED}") else 0
    return Grade(person, mark=mark, notes=["not entered: " + cause.partition("\n")[0]])
