"""`referee match`."""

import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any, TextIO

import click

from referee.cli.flags import FILE, from_flag, match_flags, match_keys, traffic_flag
from referee.cli.output import notify
from referee.inputs.errors import InputError


@click.command()
@click.argument("game")
@click.argument("bots", nargs=-1, required=True, metavar="BOT...")
@click.option("--seed", metavar="N", help="Fix the dice.  [default: drawn at random, and printed afterwards]")
@click.option("--in-order", is_flag=True, help="Seat the bots as listed, with no seating roll.")
@click.option("--record", "record_path", type=FILE, help="Write the match's record to this file.")
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
@from_flag
@traffic_flag
@match_flags
def match(
    game: str,
    bots: tuple[str, ...],
    seed: str | None,
    in_order: bool,
    record_path: Path | None,
    as_json: bool,
    start: str | None,
    traffic: TextIO | None,
    **flags: Any,
) -> None:
    """Play one match of GAME, such as epervier. `referee games` lists the games.

    Write manual as a BOT to keep a seat for a gRPC bot that you start by hand. The clock is then off, unless
    you set it. With --from the bots are seated as listed, and a file's positions give a match each, whose
    records are numbered.
    """
    import json

    from referee.api._matches import prepare_matches

    if as_json and traffic and traffic.name == "<stdout>":
        raise InputError("--traffic: with --json, standard output holds only JSON; name a file")
    if record_path and not record_path.parent.is_dir():
        raise InputError(f"--record: the folder {record_path.parent} does not exist")
    with redirect_stdout(sys.stderr):  # a game's stray print must not end up in the JSON
        matches = prepare_matches(
            game, bots, seed, in_order, start, traffic, notify, match_keys(flags), trusts_last_trial=True
        )
    for number, play in enumerate(matches, 1):
        with redirect_stdout(sys.stderr):
            record = play()
        if record_path:
            record.save(
                record_path.with_stem(f"{record_path.stem}-{number}") if len(matches) > 1 else record_path
            )
        if as_json:
            click.echo(json.dumps(record.to_json()))
        else:
            record.show()
    if not (seed or as_json):
        click.secho(f"To play these dice again: --seed {record.seed}", dim=True)
