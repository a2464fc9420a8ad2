"""`referee positions`."""

import click

from referee.cli.output import notify


@click.command()
@click.argument("game")
@click.option(
    "--count", type=click.IntRange(min=1), default=200, show_default=True, metavar="N", help="How many cases."
)
@click.option(
    "--seed",
    type=click.IntRange(min=0),
    default=1,
    show_default=True,
    metavar="N",
    help="The same seed gives the same cases.",
)
def positions(game: str, count: int, seed: int) -> None:
    """Print test cases for a move generator of GAME.

    Each is a JSON line with a position, its legal moves, one move to play and the position after it.
    The cases take the game's rules and options in turn, so the rare ones come as often as the others.
    """
    import json

    from referee.api._games import position_cases

    for case in position_cases(game, count, seed, notify):
        click.echo(json.dumps(case, separators=(",", ":")))
