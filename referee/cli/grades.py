"""`referee grades`."""

from pathlib import Path
from typing import Any

import click

from referee.cli.class_lists import list_flags, notify_all, print_csv, read_students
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
@click.option("--list", "class_list", type=FILE, help="Add the students and the columns of this class list.")
@list_flags
def grades(
    out: Path, to: Path | None, final: str | None, ladder: bool, class_list: Path | None, **flags: Any
) -> None:
    """Write a row for every student, from the latest final that is over or else from the ladder."""
    from referee.arena.grades import grade_sheet, latest_final, resolve_folder
    from referee.report.files import replacing

    if final is not None and ladder:
        raise InputError("give either --final or --ladder")
    if final not in (None, _LATEST) and not (final.isdecimal() and len(final) < 10):
        raise InputError(f"--final: must be a final's number, not {quote(final)}")
    if to and to.suffix.lower() not in (".csv", ".xlsx"):
        raise InputError(f"--to: {to} must end in .csv or .xlsx")
    if to and not to.parent.is_dir():
        raise InputError(f"--to: there is no folder {to.parent}")
    if to and class_list and to.resolve() == class_list.resolve():
        raise InputError("--to: this would replace the class list; give another file")

    out, number = resolve_folder(out)
    if ladder:
        number = None
    elif final is not None and final != _LATEST:
        number = int(final)
    else:
        number = number or latest_final(out)
    sheet = grade_sheet(out, number, read_students(class_list, flags))
    if final is not None and number is None:
        raise InputError(f"{out}: no final is over; leave out --final to use {sheet.source}")
    notify_all([f"Grades of {count(len(sheet.grades), 'student')}, from {sheet.source}.", *sheet.notices])
    if to is None:
        print_csv(sheet.to_csv())
        return
    with replacing(to) as draft:
        draft.write_bytes(sheet.to_workbook() if to.suffix.lower() == ".xlsx" else sheet.to_csv().encode())
