"""`referee grades`."""

from pathlib import Path
from typing import Any

import click

from referee.cli.class_lists import list_flags, notify_all, print_csv, read_list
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
    from referee.classroom.class_grades import for_class
    from referee.classroom.worksheet import fill_column
    from referee.report.files import replacing
    from referee.report.grades import grade_sheet, latest_final, resolve_folder

    if final is not None and ladder:
        raise InputError("give either --final or --ladder")
    if final not in (None, _LATEST) and not (final.isdecimal() and len(final) < 10):
        raise InputError(f"--final: must be a final's number, not {quote(final)}")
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

    out, number = resolve_folder(out)
    if ladder:
        number = None
    elif final is not None and final != _LATEST:
        number = int(final)
    else:
        number = number or latest_final(out)
    class_list = read_list(list_file, flags, groups)
    sheet = grade_sheet(out, number, class_list.students if class_list else ())
    if final is not None and number is None:
        raise InputError(f"{out}: no final is over; leave out --final to use {sheet.source}")
    if class_list:
        sheet = for_class(sheet, class_list, match_file)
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
