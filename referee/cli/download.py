"""`referee download`."""

from pathlib import Path
from typing import Any

import click

from referee.cli.flags import arena_client, client_flags
from referee.inputs.text import count


@click.command()
@client_flags("--from")
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    default="records",
    show_default=True,
    help="The folder to save them in.",
)
@click.option(
    "--last", type=click.IntRange(1), default=50, show_default=True, metavar="N", help="How many matches."
)
@click.option(
    "--final", is_flag=True, help="Fetch the final's matches, once it is over, and not the ladder's."
)
def download(out: Path, last: int, final: bool, **flags: Any) -> None:
    """Fetch the records of your bots' latest matches in an arena, with your bots' logs."""
    from referee.api._entrants import download_records

    fetched = download_records(arena_client(flags), out, last, final)
    click.echo(f"{count(fetched, 'record')} in {out}")
