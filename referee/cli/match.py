"""`referee match`."""

from pathlib import Path
from typing import Any, TextIO

import click

from referee.cli.terms import terms_flags, terms_for, traffic_flag, warn_of_sandbox
from referee.inputs.errors import InputError

_A_DAY_MS = 86_400_000


@click.command()
@click.argument("game")
@click.argument("bots", nargs=-1, required=True, metavar="BOT...")
@click.option("--seed", metavar="N", help="Fixes the dice.  [default: drawn, and printed afterwards]")
@click.option("--in-order", is_flag=True, help="Seat the bots as listed, with no seating roll.")
@click.option(
    "--record", "record_path", type=click.Path(dir_okay=False, path_type=Path), help="Write the record here."
)
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
@traffic_flag
@terms_flags
def match(
    game: str,
    bots: tuple[str, ...],
    seed: str | None,
    in_order: bool,
    record_path: Path | None,
    as_json: bool,
    traffic: TextIO | None,
    **flags: Any,
) -> None:
    """Play one match of GAME (epervier or strategie).

    The BOT manual is a seat for a gRPC bot that you start by hand. It turns the clock off by default.
    """
    import json

    from referee.cli.running import until_interrupted
    from referee.cli.seating import MANUAL, read_players
    from referee.match import dice
    from referee.match.record_file import write_record
    from referee.report.files import writing
    from referee.report.terminal import plain_console, show_match
    from referee.tournament.single import Single

    if as_json and traffic and traffic.name == "<stdout>":
        raise InputError("--traffic: with --json, standard output holds JSON alone; name a file")
    players = read_players(bots)
    if MANUAL in players:
        flags |= {key: _A_DAY_MS for key in ("move_ms", "start_ms") if flags[key] is None}
    terms = terms_for(game, len(bots), flags)
    warn_of_sandbox(terms)
    if record_path and not record_path.parent.is_dir():
        raise InputError(f"--record: the folder {record_path.parent} does not exist")
    used_seed = seed or dice.draw_seed()
    record = until_interrupted(Single(terms, traffic).play(players, used_seed, in_order))
    if record_path:
        with writing(record_path) as file:
            file.write(write_record(record))
    if as_json:
        click.echo(json.dumps(record.result.to_json()))
        return
    console = plain_console()
    show_match(console, terms.rules, record.result)
    if not seed:
        console.print(f"To play these dice again: --seed {used_seed}", style="dim", soft_wrap=True)
