"""`referee games`."""

from typing import Any

import click

from referee.cli.flags import match_keys, option_flag
from referee.cli.output import notify
from referee.inputs.text import printable


@click.command()
@click.argument("family", required=False)
@click.option("--json", "as_json", is_flag=True, help="Print the list as JSON.")
@click.option(
    "--test", metavar="GAME", help="Test that this game keeps the contract. Exits with 1 if it does not."
)
@click.option("--seats", type=int, metavar="N", help="The number of seats for --test.  [default: the fewest]")
@option_flag
def games(family: str | None, as_json: bool, test: str | None, seats: int | None, **flags: Any) -> int:
    """List the installed games, or the games of one FAMILY, such as openspiel."""
    import json

    from referee.api._games import check_game, games_of_family, installed_games
    from referee.report.terminal.games import describe_games, games_json

    if test:
        passed = check_game(test, seats, match_keys(flags), click.echo)
        click.echo("The game keeps the contract." if passed else "The game breaks the contract.")
        return 0 if passed else 1
    if family:
        members = games_of_family(family)
        click.echo(json.dumps(members) if as_json else "\n".join(members))
        return 0
    installed = installed_games()
    click.echo(json.dumps(games_json(installed)) if as_json else describe_games(installed))
    for problem in installed.broken.values():
        notify(printable(f"referee: {problem}"))
    return 0
