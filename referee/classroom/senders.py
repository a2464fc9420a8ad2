"""Turns the names of a download's files and folders into the keys that a class list may have too."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence

from referee.classroom.headings import is_anonymous, letters_of
from referee.classroom.matching import Index
from referee.classroom.people import Person
from referee.inputs.platforms import CANVAS, MOODLE, Student
from referee.inputs.values import fold

_ROSTER_LOGIN = "github_username"


def senders(students: Collection[Student], rows: Sequence[Person]) -> dict[Student, Person]:
    """A person for each, under a name that no other has."""
    namesakes = Counter(fold(student.name) for student in students)
    folders = _FolderNames([own.name for own in students if own.platform not in (MOODLE, CANVAS)], rows)
    by_number = {row.numbers.get(MOODLE): row for row in rows}
    people = {}
    for student in students:
        shown = f"{student.name} ({student.number})" if namesakes[fold(student.name)] > 1 else student.name
        if student.platform in (MOODLE, CANVAS) and student.number:
            name = _without_group(student.name, by_number.get(student.number))
            own_name = "" if is_anonymous(name) else name
            people[student] = Person(shown, own_name=own_name, numbers={student.platform: student.number})
        else:
            people[student] = folders.sender(student.name, shown)
    return people


def _without_group(name: str, row: Person | None) -> str:
    """Older versions of Moodle give each member of a group a folder, named as in `Red team-Ann Lee`."""
    for hyphen in re.finditer("-", name):
        if row and row.group and letters_of(name[: hyphen.start()]) == letters_of(row.group):
            return name[hyphen.end() :]
    return name


class _FolderNames:
    """Names that may have an assignment's before the login, as in GitHub Classroom's `hawk-alee`.

    Both may hold hyphens, so `hawk-a-lee` may be by `a-lee` or by `lee`. Each beginning that most of the
    names have is tried as the assignment, and is judged by how many of them it leads to a row.
    """

    def __init__(self, names: Sequence[str], rows: Sequence[Person]) -> None:
        self._index = Index(rows)
        self._members = defaultdict(list)
        for row in rows:
            if group := letters_of(row.group):
                self._members[group].append(row)
        starts = Counter(name[: found.end()] for name in names for found in re.finditer("[-_]", name))
        self._common = [start for start, times in starts.items() if 2 * times > len(names)]
        self._found = Counter(start for name in names for start in self._readings(name))

    def sender(self, name: str, shown: str) -> Person:
        readings = self._readings(name)
        most = max((self._found[start] for start in self._starts(name)), default=0)
        if not most:
            return _sender(name, "", shown)
        likely = [start for start in self._starts(name) if 2 * self._found[start] >= most]
        # One login may be the tail of another by chance, so a choice between beginnings takes two.
        is_shown = most > 1 or len(self._common) == 1
        if is_shown and len({*likely, *readings}) == 1:
            return _sender(name, likely[0], shown)
        return Person(shown, may_be=[row for rows in readings.values() for row in rows])

    def _starts(self, name: str) -> list[str]:
        """What the assignment may be, which includes none. It is empty for a name unlike the others."""
        starts = [start for start in self._common if name.startswith(start)]
        return ["", *starts] if starts else []

    def _readings(self, name: str) -> dict[str, list[Person]]:
        """The beginnings after which the name leads to some rows, with those rows."""
        readings = {}
        for start in self._starts(name):
            own = _sender(name, start, name)
            members = self._members.get(letters_of(own.own_name), [])
            if rows := [*self._index.sharing_key(own), *self._index.could_be(own), *members]:
                readings[start] = rows
        return readings


def _sender(name: str, assignment: str, shown: str) -> Person:
    """A clone's login is filed under the roster's heading, so that a namesake's other login rules it out."""
    rest = name.removeprefix(assignment)
    return Person(shown, ids={_ROSTER_LOGIN if assignment else "folder": rest}, own_name=rest)
