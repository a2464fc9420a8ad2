"""`referee new`."""

from pathlib import Path

import click

from referee.cli.flags import PATH


@click.command()
@click.argument("folder", metavar="DIR", type=PATH)
@click.option(
    "-l", "--language", default="python", metavar="L", help="python, javascript, go, cpp, rust or java."
)
def new(folder: Path, language: str) -> None:
    """Start a bot in DIR, from a starter kit."""
    import shlex

    from referee.api._games import copy_kit

    copy_kit(language, folder)
    bot = shlex.quote(str(folder) if len(folder.parts) != 1 else f"./{folder}")
    click.echo(f"A bot is in {folder}, with a README and the rules. Next:")
    click.echo(f"  referee check {bot}\n  referee match epervier {bot} greedy")
