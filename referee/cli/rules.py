"""`referee rules`."""

import click

from referee.cli.flags import language_flag


@click.command()
@click.argument("game")
@language_flag
def rules(game: str, language: str) -> None:
    """Print the rules of GAME, as Markdown."""
    from referee.api._games import rules_page

    click.echo(rules_page(game, language), nl=False)
