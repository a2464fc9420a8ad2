"""`referee prompt`."""

import sys
from contextlib import redirect_stdout
from typing import Any

import click

from referee.cli.flags import match_keys, option_flag
from referee.cli.output import notify
from referee.inputs.text import printable_lines


@click.command()
@click.argument("game")
@click.argument("model", required=False, metavar="[MODEL]")
@click.option(
    "--from",
    "start",
    metavar="POSITION",
    help="RECORD:STEP or FOLDER:ID:STEP for that very decision, or any position that `match --from` takes.",
)
@click.option("--seed", metavar="N", help="The seed of a new match, as for `referee match`.  [default: 1]")
@click.option("--json", "as_json", is_flag=True, help="Print the whole request, with its schema.")
@option_flag
def prompt(
    game: str, model: str | None, start: str | None, seed: str | None, as_json: bool, **flags: Any
) -> None:
    """Print the prompt that a language model gets, by default at the first decision of GAME.

    MODEL has the settings, as in llm:NAME,prompt=mine.txt. Nothing is sent.
    """
    import json

    from referee.api._prompts import request_at

    with redirect_stdout(sys.stderr):  # a game's stray print must not end up in the prompt
        request = request_at(game, model, start, seed, match_keys(flags), notify)
    if as_json:
        click.echo(json.dumps(request))
    else:
        click.echo(printable_lines(request["messages"][0]["content"]))
