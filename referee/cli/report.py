"""`referee report`."""

from pathlib import Path

import click

from referee.cli.flags import PATH, cores_flag
from referee.cli.output import notify


@click.command()
@click.argument("folder", metavar="DIR", type=PATH)
@cores_flag
def report(folder: Path, jobs: int | None) -> None:
    """Write the site and the other files of the results folder DIR again, from its arena.db."""
    from referee.api._records import write_outputs_again
    from referee.report.terminal.matches import plain_console
    from referee.report.terminal.standings import show_standings

    show_standings(plain_console(), write_outputs_again(folder, notify, jobs))
    click.echo(f"Site: {folder / 'site' / 'index.html'}")
