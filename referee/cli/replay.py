"""`referee replay`."""

import sys
from contextlib import redirect_stdout
from pathlib import Path

import click

from referee.cli.flags import FILE, PATH
from referee.cli.output import notify
from referee.inputs.errors import InputError


@click.command()
@click.argument("path", type=PATH)
@click.argument("match_id", required=False, metavar="[ID]")
@click.option(
    "--html",
    type=FILE,
    is_flag=False,
    flag_value="replay.html",
    metavar="[FILE]",
    help="Write the replay as a web page that needs no other file.  [default: replay.html]",
)
@click.option("--step", type=click.IntRange(1), metavar="N", help="Start at the position before this step.")
@click.option("--logs", is_flag=True, help="Show what the bots wrote to their logs, after each move.")
@click.option("--json", "as_json", is_flag=True, help="Print the match's whole record, with its logs.")
@click.option(
    "--language",
    type=click.Choice(["en", "fr"], case_sensitive=False),
    help="The language to show it in.  [default: the tournament's, or en]",
)
def replay(
    path: Path,
    match_id: str | None,
    html: Path | None,
    step: int | None,
    logs: bool,
    as_json: bool,
    language: str | None,
) -> None:
    """Show a match move by move.

    PATH is a record, or a results folder followed by a match's ID.
    """
    from referee.api._records import ascii_record, language_of, load_record, write_replay_page
    from referee.report.terminal.matches import plain_console
    from referee.report.terminal.replay import show_replay

    if as_json and (html or step):
        raise InputError(
            f"--json: prints the whole record, so it cannot go with {'--html' if html else '--step'}"
        )
    if as_json:
        with redirect_stdout(sys.stderr):  # a game's stray print must not end up in the JSON
            text = ascii_record(load_record(path, match_id))
        click.echo(text, nl=False)
        return
    record = load_record(path, match_id)
    if step and step > record.last_replay_step:
        raise InputError(f"--step: this match has {record.last_replay_step} steps")
    language = language or language_of(path)
    if html:
        write_replay_page(path, record, html, language, notify)
        click.echo(f"Wrote {html}" + (f"; open {html.resolve().as_uri()}#step={step - 1}" if step else ""))
    else:
        show_replay(plain_console(), record, step or 0, logs, language)
