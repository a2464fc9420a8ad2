"""`referee report`."""

from pathlib import Path

import click

from referee.cli.flags import PATH
from referee.cli.output import notify


@click.command()
@click.argument("folder", metavar="DIR", type=PATH)
def report(folder: Path) -> None:
    """Write the site and the other files of the results folder DIR again, from its arena.db."""
    from referee.report.outputs import write_outputs
    from referee.report.terminal.matches import plain_console
    from referee.report.terminal.standings import show_standings
    from referee.store.opening import open_store
    from referee.tournament.luck import measure_luck
    from referee.tournament.publication import publish

    with open_store(folder, claim=True) as store:
        measure_luck(store, notify=notify)
        results = publish(store, write_outputs).results
    show_standings(plain_console(), results)
    click.echo(f"Site: {folder / 'site' / 'index.html'}")
