"""`referee init`."""

from pathlib import Path

import click

from referee.cli.flags import PATH


@click.command()
@click.argument("folder", metavar="DIR", type=PATH)
@click.option(
    "--source", metavar="URL", help="Where CI installs the referee from: a pinned git URL or a wheel."
)
def init(folder: Path, source: str | None) -> None:
    """Start a league in DIR: a tournament file, a first bot and a GitHub Actions workflow."""
    import shlex

    from referee.tools.league import SOURCE_FILE, start_league

    has_source = start_league(folder, source)
    click.echo(f"A league is in {folder}. Next:\n  cd {shlex.quote(str(folder))}")
    click.echo("  referee run league.toml --out results")
    if not has_source:
        click.echo(f"Before CI can run it, name the referee's source in {SOURCE_FILE}.")
