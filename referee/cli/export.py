"""`referee export`."""

from pathlib import Path

import click

from referee.cli.flags import FILE, PATH, cores_flag
from referee.inputs.text import count, printable


@click.command()
@click.argument("path", type=PATH)
@click.option(
    "--to",
    "target",
    required=True,
    type=FILE,
    metavar="FILE",
    help="The file to write. Its name ends in .jsonl, .csv, .parquet or .npz, or in .pgn for chess or .sgf "
    "for Go.",
)
@click.option(
    "--bot", "bots", multiple=True, metavar="NAME", help="Keep only this bot's decisions. It can be repeated."
)
@click.option(
    "--outcome",
    "outcomes",
    multiple=True,
    type=click.Choice(["win", "draw", "loss"], case_sensitive=False),
    help="Keep only the decisions of seats whose match ended so. It can be repeated.",
)
@cores_flag
def export(
    path: Path, target: Path, bots: tuple[str, ...], outcomes: tuple[str, ...], jobs: int | None
) -> None:
    """Write a row for each decision: the seat's view, the legal moves, the move, its time and the result.

    An .npz file has arrays to train on, and a PGN or SGF file has whole matches. PATH is a record, or the
    folder of a tournament, a comparison or an arena.
    """
    from referee import api
    from referee.report.terminal.progress import ProgressDisplay

    with ProgressDisplay("read") as progress:
        exported = api.export(
            path, target, bots=bots, outcomes=outcomes, jobs=jobs, on_progress=progress.update
        )
    extent = f"{count(exported.decisions, 'decision')} from {count(exported.matches, 'match', 'matches')}"
    click.echo(printable(f"Wrote {extent} to {target}"))
