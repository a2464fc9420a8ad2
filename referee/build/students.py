"""Tells whose a file is from the name that Moodle or Canvas gave it in a download of all submissions."""

import re
from typing import NamedTuple

from referee.inputs.text_files import tidy_name

# Ann Lee_12_assignsubmission_file is a folder, with a final _ in older versions. A file's name may follow.
_MOODLE = re.compile(
    r"(?P<name>.+?)(?:_(?P<id>\d+))?_assign(?:submission|feedback)_(?P<kind>[a-z]+)(?:_(?P<file>.*))?"
)
# leeann_LATE_12_345_bot.zip has the student's number and then the file's. Typed text is leeann_12_text.html.
_CANVAS = re.compile(
    r"(?:(?:LATE_)?anon_(?P<anonymous>[A-Za-z0-9]{5})|(?P<name>[^\sA-Z.]+?)(?:_LATE|_late)?_(?P<id>\d+))"
    r"_(?:\d+_(?P<file>.+)|(?P<typed>(?:text|link)\.html))"
)
_MOST_NAME_LENGTH = 255


class Student(NamedTuple):
    """A student or a group. The number tells two of one name apart, and may be empty."""

    name: str
    number: str = ""


class Label(NamedTuple):
    """What the name of a downloaded file or folder says."""

    student: Student
    file: str
    """The name that the student gave it. It is empty for a folder that Moodle made."""
    is_upload: bool = True
    """False for a comment, or for text that was typed into a form."""
    is_from_canvas: bool = False


def read_label(name: str) -> Label | None:
    if len(name) > _MOST_NAME_LENGTH or name.startswith("._"):
        return None
    name = tidy_name(name)
    if found := _MOODLE.fullmatch(name):
        student = Student(found["name"].strip(), found["id"] or "")
        return Label(student, _own_name(found["file"] or ""), is_upload=found["kind"] == "file")
    if found := _CANVAS.fullmatch(name):
        student = Student(found["name"] or f"anon {found['anonymous']}", found["id"] or "")
        file = _own_name(found["file"] or found["typed"])
        return Label(student, file, is_upload=not found["typed"], is_from_canvas=True)
    return None


def _own_name(name: str) -> str:
    return "" if name in (".", "..") else name
