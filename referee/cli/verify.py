"""`referee verify`."""

from pathlib import Path

import click

from referee.cli.flags import PATH, cores_flag
from referee.inputs.text import count, printable


@click.command()
@click.argument("path", type=PATH)
@cores_flag
def verify(path: Path, jobs: int | None) -> int:
    """Check a record or a results folder, by replaying its matches through the rules.

    Exits with 1 if a move, a roll or a score is not what the seed and the rules give.
    """
    from referee.api._verification import MismatchError, verify_path

    try:
        verified = verify_path(path, jobs)
    except MismatchError as mismatch:
        click.echo(printable(f"{path}: FAILED: {mismatch}"))
        return 1
    click.echo(printable(f"{path}: verified {count(verified, 'match', 'matches')}"))
    return 0
