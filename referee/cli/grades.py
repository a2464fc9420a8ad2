"""`referee grades`."""

from pathlib import Path
from typing import Any, Literal

import click

from referee.cli.class_lists import list_flags, notify_all, print_csv
from referee.cli.flags import FILE, PATH
from referee.inputs.errors import InputError
from referee.inputs.text import count
from referee.inputs.values import quote

_LATEST = "latest"


@click.command()
@click.option(
    "--out", required=True, type=PATH, metavar="DIR", help="The arena's folder, or a results folder."
)
@click.option("--to", type=FILE, help="Write a .csv or .xlsx file, in place of CSV on standard output.")
@click.option(
    "--final", is_flag=False, flag_value=_LATEST, metavar="[N]", help="Use this final, or the latest."
)
@click.option("--ladder", is_flag=True, help="Use the ladder, even after a final.")
@click.option("--list", "list_file", type=FILE, help="Add the students and the columns of this class list.")
@click.option("--into", metavar="COLUMN", help="Write the list back as it is, with the marks in this column.")
@click.option("--groups", type=FILE, help="Take the students' groups from this second list.")
@list_flags
def grades(
    out: Path,
    to: Path | None,
    final: str | None,
    ladder: bool,
    list_file: Path | None,
    into: str | None,
    match_file: Path | None,
    groups: Path | None,
    **flags: Any,
) -> None:
    """Write a row for every student, from the latest final that is over or else from the ladder."""
    from referee.api._classes import fill_column, find_grades, read_list, replacing

    if final is not None and ladder:
        raise InputError("give either --final or --ladder")
    chosen_final = _read_final(final)
    if to and into is None and to.suffix.lower() not in (".csv", ".xlsx"):
        raise InputError(f"--to: {to} must end in .csv or .xlsx")
    if to and not to.parent.is_dir():
        raise InputError(f"--to: there is no folder {to.parent}")
    if (into is not None or match_file or groups) and not list_file:
        raise InputError("--into, --match and --groups need --list FILE")
    if to and into is not None and to.suffix.lower() == ".xlsx":
        raise InputError("--to: --into writes CSV, which is what platforms import")
    inputs = [match_file, groups, list_file if into is None else None]
    if to and any(path and to.resolve() == path.resolve() for path in inputs):
        raise InputError(f"--to: this would replace {to}; give another file")

    class_list = read_list(list_file, flags, notify_all, groups)
    sheet = find_grades(out, "ladder" if ladder else chosen_final, class_list, match_file)
    students = len(class_list.students if class_list else sheet.grades)
    notify_all([f"Grades of {count(students, 'student')}, from {sheet.source}.", *sheet.notices])
    if class_list and into is not None:
        data, notices = fill_column(class_list, into, sheet)
        notify_all(notices)
    else:
        data = sheet.to_workbook() if to and to.suffix.lower() == ".xlsx" else sheet.to_csv().encode()
    if to is None:
        print_csv(data)
        return
    with replacing(to) as draft:
        draft.write_bytes(data)


def _read_final(typed: str | None) -> int | Literal["final"] | None:
    if typed is None:
        return None
    if typed == _LATEST:
        return "final"
    if not (typed.isdecimal() and len(typed) < 10):
        raise InputError(f"--final: must be a final's number, not {quote(typed)}")
    return int(typed)
