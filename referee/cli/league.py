"""`referee init` and `referee report`."""

from pathlib import Path

import click


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@click.option(
    "--source", metavar="URL", help="Where CI installs the referee from: a pinned git URL or a wheel."
)
def init(folder: Path, source: str | None) -> None:
    """Start a league: a tournament file, a first bot and a GitHub Actions workflow."""
    import shlex

    from referee.report.league import SOURCE_FILE, start_league

    has_source = start_league(folder, source)
    click.echo(f"A league is in {folder}. Next:\n  cd {shlex.quote(str(folder))}")
    click.echo("  referee run league.toml --out results")
    if not has_source:
        click.echo(f"Before CI can run it, name the referee's source in {SOURCE_FILE}.")


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
def report(folder: Path) -> None:
    """Write a results folder's outputs again, from its arena.db."""
    from referee.report.outputs import write_outputs
    from referee.report.terminal import plain_console
    from referee.report.terminal_standings import show_standings
    from referee.tournament.store import open_store

    with open_store(folder, claim=True) as store:
        results, _ = write_outputs(store)
    show_standings(plain_console(), results)
    click.echo(f"Site: {folder / 'site' / 'index.html'}")
