"""`referee match`."""

from pathlib import Path
from typing import Any

import click

from referee.cli.terms import read_terms, terms_flags
from referee.inputs.errors import InputError, Problems


@click.command()
@click.argument("game")
@click.argument("bots", nargs=-1, required=True, metavar="BOT...")
@click.option("--seed", metavar="N", help="Fixes the dice.  [default: drawn, and printed afterwards]")
@click.option("--in-order", is_flag=True, help="Seat the bots as listed, with no seating roll.")
@click.option(
    "--record", "record_path", type=click.Path(dir_okay=False, path_type=Path), help="Write the record here."
)
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
@terms_flags
def match(
    game: str,
    bots: tuple[str, ...],
    seed: str | None,
    in_order: bool,
    record_path: Path | None,
    as_json: bool,
    **flags: Any,
) -> None:
    """Play one match of GAME (epervier or strategie)."""
    import json

    from referee.cli.running import until_interrupted
    from referee.match import dice
    from referee.match.record_file import write_record
    from referee.players.sources import find_source
    from referee.report.files import writing
    from referee.report.terminal import plain_console, show_match
    from referee.tournament.single import play_single

    terms = read_terms(game, None, flags)
    if len(bots) != max(terms.rules.sides):  # otherwise each bot takes all the seats of a side
        terms = read_terms(game, len(bots), flags)
    problems = Problems()
    sources = []
    for typed in bots:
        with problems.at(""):
            sources.append(find_source(typed, Path()))
    problems.raise_any()
    if record_path and not record_path.parent.is_dir():
        raise InputError(f"--record: the folder {record_path.parent} does not exist")
    used_seed = seed or dice.draw_seed()
    record = until_interrupted(play_single(terms, sources, used_seed, in_order))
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
