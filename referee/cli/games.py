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

    from referee.game.registry import installed_games
    from referee.inputs.values import one_of
    from referee.report.terminal.games import describe_games, games_json

    if test:
        return _test(test, seats, flags)
    installed = installed_games()
    if family:
        name = one_of(family, installed.families)
        members = [f"{name}:{member}" for member in installed.families[name].members()]
        click.echo(json.dumps(members) if as_json else "\n".join(members))
        return 0
    click.echo(json.dumps(games_json(installed)) if as_json else describe_games(installed))
    for problem in installed.broken.values():
        notify(printable(f"referee: {problem}"))
    return 0


def _test(game: str, seats: int | None, flags: dict[str, Any]) -> int:
    from referee.authoring.check_steps import describe_step
    from referee.authoring.conformance import run_tests
    from referee.tournament.match_settings import read_match_config

    passed = True
    for number, step in enumerate(run_tests(read_match_config(game, seats, match_keys(flags)).rules), 1):
        click.echo(describe_step(number, step))
        passed = passed and not step.problem
    click.echo("The game keeps the contract." if passed else "The game breaks the contract.")
    return 0 if passed else 1
