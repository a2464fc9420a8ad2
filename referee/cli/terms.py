"""The flags that say how a match is played. They fill the same form as a tournament file does."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from referee.inputs.errors import InputError

if TYPE_CHECKING:
    from referee.match.fixture import Terms

C = TypeVar("C", bound=Callable[..., Any])

_CLOCK_FLAGS = {
    "move_ms": "The limit of one answer.  [default: 1000, or none with a bank]",
    "bank_ms": "What all of a bot's answers may take together.",
    "increment_ms": "Added to the bank after each answer.",
    "start_ms": "The limit of a bot's start-up.  [default: 10000]",
    "margin_ms": "Lateness that is forgiven.  [default: 20]",
}


def terms_flags(command: C) -> C:
    flags = [
        click.option("-o", "--option", "options", multiple=True, metavar="KEY=VALUE", help="A game option."),
        *(
            click.option(f"--{key.replace('_', '-')}", type=int, metavar="N", help=text)
            for key, text in _CLOCK_FLAGS.items()
        ),
        click.option(
            "--tolerated-faults", type=int, default=0, metavar="N", help="Faults allowed before a forfeit."
        ),
    ]
    for flag in reversed(flags):
        command = flag(command)
    return command


def read_terms(game: str, seats: int | None, flags: dict[str, Any]) -> "Terms":
    from referee.inputs.forms import fill
    from referee.tournament.file import TermsForm

    table = {
        "game": game,
        "seats": seats,
        "options": dict(map(_read_option, flags["options"])),
        "clock": {key: flags[key] for key in _CLOCK_FLAGS if flags[key] is not None},
        "tolerated_faults": flags["tolerated_faults"],
    }
    return fill(TermsForm, table).terms(Path())


def _read_option(typed: str) -> tuple[str, object]:
    key, equals, value = typed.partition("=")
    if not equals:
        raise InputError(f"-o {typed}: write KEY=VALUE, as in -o max_turns=50")
    return key.strip(), _read_value(value.strip())


def _read_value(text: str) -> object:
    """As in TOML, but text needs no quotes and a list no brackets, which a shell would eat."""
    import tomllib

    try:
        return tomllib.loads(f"value = {text}")["value"]
    except (ValueError, RecursionError):
        return [_read_value(item.strip()) for item in text.strip("[]").split(",")] if "," in text else text
