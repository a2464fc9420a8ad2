"""`referee verify` and `referee replay`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from referee.inputs.errors import InputError, located

if TYPE_CHECKING:
    from referee.match.record import Record

_RECORD_BYTES = 64 << 20


@click.command()
@click.argument("path", type=click.Path(path_type=Path))
def verify(path: Path) -> int:
    """Replay a record or a results folder through the rules.

    Exits with 1 if a move, a roll or a score is not what the seed and the rules give.
    """
    from referee.match.replay import MismatchError
    from referee.report.audit import audit
    from referee.report.text import count, printable
    from referee.tournament.database import DATABASE
    from referee.tournament.store import open_store

    try:
        if path.is_dir() or path.name == DATABASE:
            with open_store(path if path.is_dir() else path.parent) as store, store.snapshot():
                verified = audit(store)
        else:
            _read_file(path)
            verified = 1
    except MismatchError as mismatch:
        click.echo(printable(f"{path}: FAILED: {mismatch}"))
        return 1
    click.echo(printable(f"{path}: verified {count(verified, 'match', 'matches')}"))
    return 0


@click.command()
@click.argument("path", type=click.Path(path_type=Path))
@click.argument("match_id", required=False, metavar="[ID]")
@click.option(
    "--html",
    type=click.Path(dir_okay=False, path_type=Path),
    is_flag=False,
    flag_value="replay.html",
    metavar="[FILE]",
    help="Write a page that needs no other file.  [default: replay.html]",
)
@click.option(
    "--language", type=click.Choice(["en", "fr"], case_sensitive=False), default="en", help="The page's."
)
def replay(path: Path, match_id: str | None, html: Path | None, language: str) -> None:
    """Show a match board by board.

    PATH is a record, or a results folder followed by a match's ID.
    """
    from referee.report.files import write_text
    from referee.report.replay_text import show_replay
    from referee.report.site.rendering import replay_page
    from referee.report.terminal import plain_console

    record = load_record(path, match_id)
    if html:
        write_text(html, replay_page(record, language))
        click.echo(f"Wrote {html}")
    else:
        show_replay(plain_console(), record)


def load_record(path: Path, match_id: str | None) -> "Record":
    """A verified record, from a file or from a results folder."""
    from referee.match import replay
    from referee.tournament.store import open_store

    try:
        if not path.is_dir():
            return _read_file(path)
        with open_store(path) as store:
            if match_id is None:
                example = next((f", such as {result.id}" for result in store.results()), "")
                raise InputError(f"{path}: add the id of a match from its matches.jsonl{example}")
            return store.find(match_id)
    except replay.MismatchError as mismatch:
        raise InputError(f"{path}: does not verify: {mismatch}") from None


def _read_file(path: Path) -> "Record":
    from referee.inputs.text_files import read_text
    from referee.match.record_file import read_record

    with located(f"{path}: "):
        return read_record(read_text(path, _RECORD_BYTES))
