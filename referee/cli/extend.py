"""`referee extend`."""

from pathlib import Path

import click

from referee.cli.flags import arena_folder_flag
from referee.cli.output import notify
from referee.inputs.errors import InputError, located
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

    from referee.arena.extensions import extend_by, extend_until
    from referee.inputs.times import show_time
    from referee.store.arena_state import ArenaState
    from referee.store.deadlines import Deadlines
    from referee.store.entrants import Entrants
    from referee.store.opening import open_store

    if [until is not None, hours is not None and math.isfinite(hours), cancel].count(True) != 1:
        raise InputError("give one of --until TIME, --hours N and --cancel")
    with open_store(out) as store:
        entrant = Entrants(store).named(name)
        if cancel:
            Deadlines(store).extend(entrant, None)
            click.echo(printable(f"{entrant.name} has no extension."))
            return
        with located("--until: " if until else ""):
            end = extend_by(store, entrant, hours) if hours else extend_until(store, entrant, until or "")
        click.echo(printable(f"{entrant.name} may submit until {show_time(end)}."))
        if number := ArenaState(store).final_number:
            notify(f"Final {number} has been called already. `referee close --final --again` plays another.")
