"""`referee rules`."""

import click

from referee.cli.flags import language_flag
from referee.inputs.errors import located


@click.command()
@click.argument("game")
@language_flag
def rules(game: str, language: str) -> None:
    """Print the rules of GAME, as Markdown."""
    from referee.game.registry import find_game

    with located("GAME: "):
        click.echo(find_game(game).rules_page(language), nl=False)
