"""Turns the names of a download's files and folders into the keys that a class list may have too."""

import re
from collections import Counter
from collections.abc import Collection, Sequence

from referee.classroom.headings import is_anonymous, letters_of
from referee.classroom.people import Person, plain
from referee.inputs.platforms import CANVAS, MOODLE, Student
from referee.inputs.values import fold


def senders(students: Collection[Student], rows: Sequence[Person]) -> dict[Student, Person]:
    """A person for each, under a name that no other has."""
    namesakes = Counter(fold(student.name) for student in students)
    prefix = _assignment([own.name for own in students if own.platform not in (MOODLE, CANVAS)], rows)
    by_number = {row.numbers.get(MOODLE): row for row in rows}
    people = {}
    for student in students:
        shown = f"{student.name} ({student.number})" if namesakes[fold(student.name)] > 1 else student.name
        if student.platform in (MOODLE, CANVAS) and student.number:
            name = _without_group(student.name, by_number.get(student.number))
            own_name = "" if is_anonymous(name) else name
            people[student] = Person(shown, own_name=own_name, numbers={student.platform: student.number})
        else:
            name = student.name.removeprefix(prefix)
            people[student] = Person(shown, ids={"folder": name}, own_name=name)
    return people


def _without_group(name: str, row: Person | None) -> str:
    """Older versions of Moodle give each member of a group a folder, named as in `Red team-Ann Lee`."""
    for hyphen in re.finditer("-", name):
        if row and row.group and letters_of(name[: hyphen.start()]) == letters_of(row.group):
            return name[hyphen.end() :]
    return name


def _assignment(names: Sequence[str], rows: Sequence[Person]) -> str:
    """What stands before each login, as in GitHub Classroom's `hawk-alee` and Blackboard's `Lab_alee`.

    Most names must begin with it. Of such beginnings, it is the shortest that leaves the most whole keys.
    """
    keys = {key for row in rows for key in row.keys}
    words = {letters_of(text) for row in rows for text in (row.own_name, row.group)} - {""}
    starts = Counter(name[: found.end()] for name in names for found in re.finditer("[-_]", name))
    common = sorted((start for start, times in starts.items() if 2 * times > len(names)), key=len)

    def whole_keys(start: str) -> int:
        rests = (name.removeprefix(start) for name in names)
        return sum(plain(rest) in keys or letters_of(rest) in words for rest in rests)

    # One name alone cannot show where the assignment ends, so it is cut only at its first hyphen.
    return max(["", *(common if len(names) > 1 else common[:1])], key=whole_keys)
