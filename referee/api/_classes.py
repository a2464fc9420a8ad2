"""The ways in of a teacher's commands: `invite` and `grades`."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

from referee.arena.server import invitations
from referee.arena.server.shared_tokens import share_tokens
from referee.build.manifest import check_name
from referee.classroom.class_grades import for_class, with_groups
from referee.classroom.grade_sheet import GradeSheet, apart_from
from referee.classroom.reading import ClassList, ListChoices, read_class_list
from referee.classroom.sheets import csv_text
from referee.classroom.worksheet import fill_column
from referee.inputs.errors import InputError
from referee.report.files import replacing
from referee.report.grades import grade_sheet, latest_final, resolve_folder

__all__ = [
    "check_name",
    "fill_column",
    "find_grades",
    "invitations",
    "read_list",
    "replacing",
    "share_tokens",
    "tokens_csv",
]


def read_list(
    path: Path | None,
    flags: Mapping[str, Any],
    on_notices: Callable[[Iterable[str]], None],
    groups: Path | None = None,
) -> ClassList | None:
    """Reads the list, if there is one, and says how. A second list may give the students their groups."""
    choices = ListChoices(**flags)
    if path is None:
        if choices != ListChoices():
            raise InputError("the flags that say how to read a class list need --list FILE")
        return None
    class_list = read_class_list(path, choices._replace(group_column=None) if groups else choices)
    on_notices(class_list.notices)
    if groups is None:
        return class_list
    members = read_class_list(groups, ListChoices(group_column=choices.group_column))
    on_notices(members.notices)
    return with_groups(class_list, members.students)


def tokens_csv(invited: Sequence[invitations.Invitation], class_list: ClassList) -> bytes:
    """Each student's name and token, followed by the list's own columns."""
    headings = list(class_list.students[0].columns)
    if all(own.columns.get("name") == own.name for own in invited):
        headings = [heading for heading in headings if heading != "name"]
    rows = ([own.name, own.token, *(own.columns[heading] for heading in headings)] for own in invited)
    return csv_text([["name", "token", *apart_from(("name", "token"), headings)], *rows]).encode()


def find_grades(
    out: Path,
    source: int | Literal["final", "ladder"] | None,
    class_list: ClassList | None,
    match_file: Path | None,
) -> GradeSheet:
    """`source` is a final's number, the latest final, or the ladder. None takes a final if one is over."""
    out, number = resolve_folder(out)
    if source == "ladder":
        number = None
    elif isinstance(source, int):
        number = source
    else:
        number = number or latest_final(out)
    sheet = grade_sheet(out, number, class_list.students if class_list else ())
    if source == "final" and number is None:
        raise InputError(f"{out}: no final is over; leave out --final to use {sheet.source}")
    if sheet.has_invitations and source not in (None, "final"):
        sheet = replace(sheet, unfinished="")  # the teacher has chosen not to wait for the latest final
    return for_class(sheet, class_list, match_file) if class_list else sheet
