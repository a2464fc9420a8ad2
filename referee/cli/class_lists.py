"""What `referee invite` and `referee grades` share: the flags for a class list, and their output."""

import io
import sys
from collections.abc import Iterable

import click

from referee.cli.flags import FILE, Command
from referee.cli.output import notify
from referee.inputs.text import printable


def list_flags(command: Command) -> Command:
    """Adds the flags that override how a class list is read and matched."""
    flags = [
        click.option("--sheet", metavar="NAME", help="The workbook's sheet that holds the list."),
        click.option(
            "--heading-row",
            type=click.IntRange(0),
            metavar="N",
            help="The list's row of headings; 0 if none.",
        ),
        click.option("--rows", metavar="ROWS", help="The list's rows that are students, as in 2-30,32."),
        click.option(
            "--name-column",
            "name_columns",
            multiple=True,
            metavar="COLUMN",
            help="The heading or number of the column of names. Repeat it to join several.",
        ),
        click.option(
            "--id-column",
            "id_columns",
            multiple=True,
            metavar="COLUMN",
            help="A column that tells students of one name apart.",
        ),
        click.option("--group-column", metavar="COLUMN", help="The column of the students' teams."),
        click.option(
            "--match", "match_file", type=FILE, help="A file that pairs by hand what was not matched."
        ),
    ]
    for flag in reversed(flags):
        command = flag(command)
    return command


def notify_all(notices: Iterable[str]) -> None:
    for notice in notices:
        notify(printable(notice))


def print_csv(data: bytes) -> None:
    """The bytes go out as they are whatever the locale, so that no name loses a letter."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.buffer.write(data)
    else:
        sys.stdout.write(data.decode(errors="replace"))
