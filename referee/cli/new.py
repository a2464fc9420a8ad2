"""`referee new`."""

import shlex
from pathlib import Path

import click

from referee.cli.flags import PATH


@click.command()
@click.argument("folder", metavar="DIR", type=PATH)
@click.option(
    "-l", "--language", metavar="L", help="python, javascript, go, cpp, rust or java.  [default: python]"
)
@click.option(
    "--game",
    metavar="NAME",
    help="The game that the bot plays. With --new-game, its name.  [default: Épervier and Stratégie]",
)
@click.option(
    "--new-game", is_flag=True, help="Start a game: a Python package with rules, a board and tests."
)
def new(folder: Path, language: str | None, game: str | None, new_game: bool) -> None:
    """Start a bot in DIR from a starter kit, or start a game."""
    from referee.api._games import copy_kit, first_match, start_game

    path = shlex.quote(str(folder) if len(folder.parts) != 1 else f"./{folder}")
    if new_game:
        if language and language.lower() not in ("python", "py"):
            raise click.UsageError("--language is for a bot; a game is written in Python.")
        name = start_game(folder, game)
        click.echo(f"The game {name} is in {folder}, with a README. Next:")
        click.echo(f"  pip install -e {path}\n  referee games --test {name}\n  referee play {name}")
        return
    game = "epervier" if game is None else game
    copy_kit("python" if language is None else language, folder, game)
    click.echo(f"A bot is in {folder}, with a README and the rules. Next:")
    click.echo(f"  referee check {path}\n  referee match {first_match(game, path)}")
