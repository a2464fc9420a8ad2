"""`referee extend`."""

from pathlib import Path

import click

from referee.cli.flags import arena_folder_flag
from referee.cli.output import notify
from referee.inputs.errors import InputError
from referee.inputs.text import printable


@click.command()
@click.argument("name")
@arena_folder_flag
@click.option(
    "--until", metavar="TIME", help='Such as "2027-03-03 23:59". The default time zone is the deadline\'s.'
)
@click.option(
    "--hours",
    type=click.FloatRange(0, 100_000, min_open=True),
    metavar="N",
    help="This long after the deadline, or from now if that has passed.",
)
@click.option("--cancel", is_flag=True, help="Take the extension back.")
def extend(name: str, out: Path, until: str | None, hours: float | None, cancel: bool) -> None:
    """Give the entrant NAME more time to submit. NAME may also be their number or email in the class list."""
    import math

    from referee.api._organisers import extend_deadline
    from referee.inputs.times import show_time

    if [until is not None, hours is not None, cancel].count(True) != 1 or math.isnan(hours or 0):
        raise InputError("give one of --until TIME, --hours N and --cancel")
    extension = extend_deadline(out, name, until=until, hours=hours)
    if extension.until is None:
        click.echo(printable(f"{extension.entrant} has no extension."))
        return
    click.echo(printable(f"{extension.entrant} may submit until {show_time(extension.until)}."))
    if number := extension.called_final:
        notify(f"Final {number} has been called already. `referee close --final --again` plays another.")
