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

traffic_flag = click.option(
    "--traffic",
    type=click.File("w", encoding="utf-8", lazy=False),
    metavar="FILE",
    help="Write every message here; - is standard output.",
)
jobs_flag = click.option(
    "--jobs", type=click.IntRange(1, 1024), metavar="N", help="Matches at a time.  [default: the cores]"
)


def clock_flags(command: C) -> C:
    """The clock and the limits."""
    flags = [
        *(
            click.option(f"--{key.replace('_', '-')}", type=int, metavar="N", help=text)
            for key, text in _CLOCK_FLAGS.items()
        ),
        click.option("--memory-mb", type=int, metavar="N", help="A bot's memory.  [default: 1024]"),
        click.option("--sandbox", metavar="WHEN", help="auto, required or off.  [default: auto]"),
    ]
    for flag in reversed(flags):
        command = flag(command)
    return command


def terms_flags(command: C) -> C:
    option = click.option(
        "-o", "--option", "options", multiple=True, metavar="KEY=VALUE", help="A game option."
    )
    tolerance = click.option(
        "--tolerated-faults", type=int, metavar="N", help="Faults allowed before a forfeit."
    )
    return option(clock_flags(tolerance(command)))


def terms_table(game: str, seats: int | None, flags: dict[str, Any]) -> dict[str, Any]:
    def given(*keys: str) -> dict[str, Any]:
        return {key: flags[key] for key in keys if flags.get(key) is not None}

    return {
        "game": game,
        "seats": seats,
        "options": dict(map(_read_option, flags.get("options", ()))),
        "clock": given(*_CLOCK_FLAGS),
        "limits": given("memory_mb"),
        **given("tolerated_faults", "sandbox"),
    }


def read_terms(game: str, seats: int | None, flags: dict[str, Any]) -> "Terms":
    from referee.inputs.forms import fill
    from referee.tournament.file import TermsForm

    return fill(TermsForm, terms_table(game, seats, flags)).terms(Path())


def terms_for(game: str, players: int, flags: dict[str, Any]) -> "Terms":
    """There may be a player for each seat, or one for each side."""
    terms = read_terms(game, None, flags)
    return terms if players == max(terms.rules.sides) else read_terms(game, players, flags)


def warn_of_sandbox(terms: "Terms") -> None:
    from referee.players.host import sandbox_warning

    if warning := sandbox_warning(terms.limits):
        click.echo(warning, err=True)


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
