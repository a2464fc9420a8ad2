"""`referee positions`."""

import click

from referee.cli.output import notify
from referee.inputs.errors import located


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

    from referee.authoring.position_cases import draw_cases
    from referee.game.registry import find_game

    with located("GAME: "):
        found = find_game(game)
        topics = len(found.load_positions().topics)
    for case in draw_cases(found, count, seed):
        click.echo(json.dumps(case, separators=(",", ":")))
    if count < topics:
        notify(f"To cover every rule of {found.label}, use --count {topics} or more.")
