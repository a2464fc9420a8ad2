"""`referee init`."""

from pathlib import Path

import click

from referee.cli.flags import PATH


@click.command()
@click.argument("folder", metavar="DIR", type=PATH)
@click.option(
    "--source", metavar="URL", help="Where CI installs the referee from: a pinned git URL or a wheel."
)
@click.option(
    "--ci",
    type=click.Choice(["github", "gitlab"], case_sensitive=False),
    help="The CI system to write files for.  [default: github]",
)
@click.option(
    "--upgrade",
    is_flag=True,
    help="Bring the generated files of the league in DIR up to date, keeping your edits.",
)
def init(folder: Path, source: str | None, ci: str | None, upgrade: bool) -> None:
    """Start a league in DIR: a tournament file, a first bot and the files that play it in CI."""
    import shlex

    from referee.api._leagues import SOURCE_FILE, start_league

    if upgrade:
        _upgrade(folder, source, ci)
        return
    has_source = start_league(folder, source, ci or "github")
    click.echo(f"A league is in {folder}. Next:\n  cd {shlex.quote(str(folder))}")
    click.echo("  referee run league.toml --out results")
    if not has_source:
        click.echo(f"Before CI can run it, name the referee's source in {SOURCE_FILE}.")


def _upgrade(folder: Path, source: str | None, ci: str | None) -> None:
    from referee.api._leagues import SOURCE_FILE, UpgradeStatus, upgrade_league
    from referee.inputs.text import printable_lines

    upgrades = upgrade_league(folder, source, ci)
    for upgrade in upgrades:
        if upgrade.diff:
            click.echo(printable_lines(upgrade.diff) + "\n")
    for upgrade in upgrades:
        click.echo(f"{upgrade.name}: {upgrade.status}")
        if upgrade.status is UpgradeStatus.CONFLICT:
            click.echo(f"  Copy your edits into {upgrade.name}.new, and move that over {upgrade.name}.")
    if not upgrades:
        click.echo(f"The league in {folder} is up to date.")
    elif not source:
        click.echo(
            f"The new files need this version of the referee: pin it in {SOURCE_FILE}, or give --source."
        )
