"""The table of learning platforms, and whose a downloaded file is by the name that its platform gave it."""

import re
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import NamedTuple

from referee.inputs.text_files import tidy_name

MOODLE, CANVAS = "moodle", "canvas"
MOST_STUDENTS = 5000
_MOST_NAME_LENGTH = 255


@dataclass(frozen=True)
class Platform:
    """One entry of `platforms.toml`."""

    file_name: str = ""
    """A verbose pattern for the names in a download. `text` marks what is no upload, such as a comment."""
    time_format: str = ""
    """How that pattern's `time` is written, if the download holds all of a student's attempts."""
    copy_name: str = ""
    """A verbose pattern for the name of a file that the platform has renamed."""
    anonymous: Sequence[str] = ()
    """The word that stands for a name in anonymous marking, and before each number in a list."""
    starts_after: str = ""
    """The row that ends a list's preamble."""
    recognised_by: Sequence[Sequence[str]] = ()
    """A list is this platform's if it has all the headings of one of these."""
    headings: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """The headings of such a list, by their meaning."""
    maximum_row: str = ""
    """The name of the row that gives each column's highest mark."""
    maximum_in_heading: str = ""
    """A pattern for the highest mark in a column's heading."""
    handed_in: Sequence[str] = ()
    """How a cell begins that shows its student to have handed something in."""


class Student(NamedTuple):
    """The student or the group that a submission is from."""

    name: str
    number: str = ""
    """What tells two of one name apart: the platform's number, or else the path that led to the folder."""
    platform: str = ""
    """It is empty if the name is only that of a folder or a zip."""


class Label(NamedTuple):
    """What the name of a downloaded file or folder says."""

    student: Student
    file: str
    """The name that the student gave it. It is empty for a folder that the platform made."""
    is_upload: bool = True
    """False for a comment, or for text that was typed into a form."""
    time: datetime = datetime.min


@cache
def platforms() -> dict[str, Platform]:
    table = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    return {name: Platform(**keys) for name, keys in table.items()}


def read_label(name: str) -> Label | None:
    if len(name) > _MOST_NAME_LENGTH or name.startswith("._"):
        return None
    for key, platform in platforms().items():
        if platform.file_name and (found := re.fullmatch(platform.file_name, tidy_name(name), re.VERBOSE)):
            parts = found.groupdict(default="")
            student = Student(
                parts["name"].strip() or f"anon {parts.get('code')}", parts.get("number", ""), key
            )
            file = "" if parts["file"] in (".", "..") else parts["file"]
            return Label(student, file, not parts.get("text"), _time(parts.get("time", ""), platform))
    return None


def _time(text: str, platform: Platform) -> datetime:
    padded = re.sub(r" (\d{3}) ", r" 0\1 ", text)  # otherwise 105 PM would be read as 10:05
    try:
        return datetime.strptime(padded, platform.time_format) if text else datetime.min
    except ValueError:
        return datetime.min
