"""`referee compare`."""

import sys
from contextlib import redirect_stdout
from typing import Any

import click

from referee.cli.flags import PATH, by_flag, from_flag, jobs_flag, match_flags, match_keys
from referee.cli.output import notify

_ELO = click.FloatRange(-1000, 1000)


@click.command()
@click.argument("new")
@click.argument("old")
@click.option("--game", default="epervier", show_default=True, metavar="G", help="The game to play.")
@by_flag
@click.option(
    "--elo0", type=_ELO, default=0.0, metavar="X", help="A lead in Elo that should fail.  [default: 0]"
)
@click.option(
    "--elo1", type=_ELO, default=20.0, metavar="Y", help="A lead in Elo that should pass.  [default: 20]"
)
@click.option(
    "--model",
    default="logistic",
    show_default=True,
    metavar="logistic|normalized",
    help="The unit of --elo0 and --elo1. fastchess's default is normalized.",
)
@click.option(
    "--max-pairs",
    type=click.IntRange(1),
    default=20_000,
    metavar="N",
    help="Give up after this many pairs of matches.  [default: 20000]",
)
@click.option("--seed", metavar="N", help="Fix the dice.  [default: drawn at random]")
@click.option("--out", type=PATH, help="Keep the matches in this results folder.")
@click.option("--json", "as_json", is_flag=True, help="Print the outcome as JSON.")
@from_flag
@click.option(
    "--plies", type=click.IntRange(1), metavar="N", help="Cut each opening of --from after N moves."
)
@jobs_flag
@match_flags
def compare(new: str, old: str, as_json: bool, **flags: Any) -> int:
    """Test whether the bot NEW is stronger than the bot OLD.

    It plays until the answer is clear, and exits with 1 unless NEW passes. A bot may be a variant, such as
    mine,rev=HEAD or "mine,args=--depth 3" or mine,env.MOOD=bold or mine,param.risk=1.2.
    """
    import json

    from referee.api import compare_bots

    names = ("game", "by", "elo0", "elo1", "model", "max_pairs", "seed", "start", "plies", "out", "jobs")
    arguments = {name: flags[name] for name in names}
    with redirect_stdout(sys.stderr):  # a game's stray print must not end up in the JSON
        comparison = compare_bots(new, old, on_notice=notify, **arguments, **match_keys(flags))
    if as_json:
        click.echo(json.dumps(comparison.to_json()))
    else:
        comparison.show()
    return 0 if comparison.verdict == "pass" else 1
