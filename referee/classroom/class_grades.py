"""Gives each row of a class list the grade of the submission or the entrant that it is matched with."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from referee.classroom.grade_sheet import NEVER_SUBMITTED, Grade, GradeSheet
from referee.classroom.match_file import offer_file, read_pairs
from referee.classroom.matching import Matching
from referee.classroom.people import Person, describe
from referee.classroom.reading import ClassList
from referee.inputs.errors import InputError
from referee.inputs.platforms import CANVAS, platforms
from referee.inputs.values import quote

_NOT_MATCHED = "not matched"
_NONE_MATCHED = "no submission matched"


def for_class(sheet: GradeSheet, class_list: ClassList, match_file: Path | None) -> GradeSheet:
    """The list's rows, and then whatever matches none of them. A file is written to pair those by hand."""
    rows, grades = class_list.students, {grade.person: grade for grade in sheet.grades}
    by_hand = read_pairs(match_file, rows, list(grades)) if match_file else {}
    matching = Matching(rows, list(grades), by_hand, with_groups=True)
    settled = {*matching.pairs.values(), *by_hand}
    left_over = {own: matching.candidates.get(own, []) for own in grades if own not in settled}
    with_own_bots = Matching(rows, sheet.own_bots, with_groups=True)

    listed, notices = [], list(sheet.notices)
    for row in rows:
        if own := matching.pairs.get(row):
            listed.append(replace(grades[own], person=row, entrant=own.name))
        elif row in matching.doubts:
            listed.append(Grade(row, notes=[_NOT_MATCHED]))
        elif sheet.has_invitations:
            listed.append(Grade(row, notes=["never invited"]))
        elif row in with_own_bots.pairs or row in with_own_bots.doubts:
            listed.append(Grade(row, notes=[_NONE_MATCHED]))
            notices.append(
                f"A bot that counts as yours may be that of {describe(row)}; put it with the class's."
            )
        elif _has_handed_in(row):
            listed.append(Grade(row, notes=[_NONE_MATCHED]))
            notices.append(f"The list says that {describe(row)} handed something in, but nothing matches.")
        else:
            listed.append(Grade(row, mark=0, notes=[NEVER_SUBMITTED]))
    if sheet.has_rank_points:
        notices += (
            f"{quote(own.name)} is nobody's, but counts in the points for rank; take it out, and run again."
            for own, members in by_hand.items()
            if not members and grades[own].figures
        )
    if not left_over:
        return replace(sheet, grades=listed, notices=notices)

    listed = [_in_doubt(grade) if NEVER_SUBMITTED in grade.notes else grade for grade in listed]
    extra = [replace(grades[own], notes=[_NOT_MATCHED, *grades[own].notes]) for own in left_over]
    notices += (_why_left_over(own, found) for own, found in left_over.items())
    if absent := [row for row in rows if row not in matching.pairs]:
        notices.append(f"These students have no match: {', '.join(map(describe, absent))}")
    if any(CANVAS in own.numbers and found for own, found in left_over.items()):
        notices.append("If these are groups on Canvas, give the group set's CSV as --groups.")
    notices.append(offer_file(class_list, by_hand, left_over))
    return replace(sheet, grades=[*listed, *extra], notices=notices)


def with_groups(class_list: ClassList, members: Sequence[Person]) -> ClassList:
    """The list, with each student in the group that a second list gives them."""
    matching = Matching(class_list.students, members)
    pairs = matching.pairs
    if matching.doubts:
        raise InputError(*(f"--groups: {doubt}" for doubt in matching.doubts.values()))
    if not any(row.group for row in pairs.values()):
        raise InputError(
            "--groups: it gives no student of the list a group; name its column with --group-column"
        )
    students = [replace(row, group=pairs[row].group if row in pairs else "") for row in class_list.students]
    return replace(class_list, students=students)


def _has_handed_in(row: Person) -> bool:
    """A download may be partial, or older than the list."""
    signs = tuple(sign for platform in platforms().values() for sign in platform.handed_in)
    return any(cell.startswith(signs) for cell in row.columns.values())


def _in_doubt(grade: Grade) -> Grade:
    """What is left over may be this student's."""
    notes = [_NONE_MATCHED if note == NEVER_SUBMITTED else note for note in grade.notes]
    return replace(grade, mark=None, notes=notes)


def _why_left_over(own: Person, candidates: Sequence[Person]) -> str:
    why = f"could be {' or '.join(map(describe, candidates))}" if candidates else "is not in the list"
    return f"Not matched: {quote(own.name)} {why}."
