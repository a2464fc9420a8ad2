"""How commands write to standard error."""

import click

from referee.inputs.text import printable_lines


def notify(notice: str) -> None:
    click.echo(notice, err=True)


def echo_log(text: str) -> None:
    """Shows part of a bot's log."""
    click.echo(printable_lines(text), nl=False, err=True)
