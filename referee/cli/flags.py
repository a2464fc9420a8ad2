"""Flags that several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar, cast

import click

from referee.inputs.errors import InputError, located

if TYPE_CHECKING:
    from referee.api._arguments import MatchKeys
    from referee.api._entrants import ArenaClient

Command = TypeVar("Command", bound=Callable[..., Any])

FILE = click.Path(dir_okay=False, path_type=Path)
PATH = click.Path(path_type=Path)

_KEY_SHOWN = 80
_LIMIT_FLAGS = ("memory_mb", "cores", "pause_outside_turn")
_CLOCK_FLAGS = {
    "move_ms": "The most time that one answer may take.  [default: 1000, or no limit with a bank]",
    "bank_ms": "The most time that all of a bot's answers in a match may take together.",
    "increment_ms": "Time added to the bank after each answer.",
    "start_ms": "The most time that a bot may take to start.  [default: 10000]",
    "margin_ms": "How late an answer may be without a fault.  [default: 20]",
}

traffic_flag = click.option(
    "--traffic",
    type=click.File("w", encoding="utf-8", lazy=False),
    metavar="FILE",
    help="Write every message to this file; - is standard output.",
)
from_flag = click.option(
    "--from",
    "start",
    metavar="POSITION",
    help="Start at RECORD:STEP, FOLDER:ID:STEP, BOOK:LINE or a FEN, or at each position of a file.",
)
sandbox_flag = click.option(
    "--sandbox",
    type=click.Choice(["auto", "required", "off"], case_sensitive=False),
    help="Run bots in the sandbox: where there is one, always, or never.  [default: the file's, or auto]",
)
by_flag = click.option(
    "--by",
    type=click.Choice(["wins", "payoff", "points"], case_sensitive=False),
    help="Go by wins, by mean payoff, or by points less the luck of the dice.  [default: the game's own]",
)
jobs_flag = click.option(
    "--jobs",
    type=click.IntRange(1, 1024),
    metavar="N",
    help="How many matches to play at a time.  [default: as many as the cores allow]",
)
cores_flag = click.option(
    "--jobs", type=click.IntRange(1, 1024), metavar="N", help="How many cores to use.  [default: all]"
)
language_flag = click.option(
    "--language",
    type=click.Choice(["en", "fr"], case_sensitive=False),
    default="en",
    help="The language to show it in.",
)
option_flag = click.option(
    "-o", "--option", "options", multiple=True, metavar="KEY=VALUE", help="Set one of the game's options."
)
arena_folder_flag = click.option("--out", required=True, type=PATH, metavar="DIR", help="The arena's folder.")


def clock_flags(command: Command) -> Command:
    """Adds the flags of the time control, the limits and the sandbox."""
    flags = [
        *(
            click.option(f"--{key.replace('_', '-')}", type=int, metavar="N", help=text)
            for key, text in _CLOCK_FLAGS.items()
        ),
        click.option(
            "--memory-mb", type=int, metavar="N", help="The memory that a bot may use.  [default: 1024]"
        ),
        click.option(
            "--cores", type=int, metavar="N", help="The cores that a bot may use; 0 for all.  [default: 1]"
        ),
        click.option(
            "--pause-outside-turn/--no-pause-outside-turn",
            default=None,
            help="Whether a bot is paused while another thinks.  [default: it is]",
        ),
        sandbox_flag,
    ]
    for flag in reversed(flags):
        command = flag(command)
    return command


def match_flags(command: Command) -> Command:
    """Adds all the flags that say how a match is played."""
    tolerance = click.option(
        "--tolerated-faults", type=int, metavar="N", help="How many faults a bot may make before it forfeits."
    )
    resign = click.option(
        "--resign", metavar="RULE", help="Adjudicate a win on the bots' scores, as in movecount=3,score=600."
    )
    draw = click.option(
        "--draw", metavar="RULE", help="Adjudicate a draw, as in movenumber=40,movecount=8,score=10."
    )
    most = click.option(
        "--maxmoves", type=int, metavar="N", help="Adjudicate a draw after N moves of each side."
    )
    return option_flag(clock_flags(tolerance(resign(draw(most(budget_flags(command)))))))


def budget_flags(command: Command) -> Command:
    tokens = click.option(
        "--budget-tokens",
        type=int,
        metavar="N",
        help="The most tokens that language models may use.  [default: 1000000]",
    )
    cost = click.option(
        "--budget-cost", type=float, metavar="X", help="The most money that they may cost, at their prices."
    )
    return tokens(cost(command))


def match_keys(flags: dict[str, Any]) -> "MatchKeys":
    """Those flags as the keys of a tournament file."""

    def given(*keys: str) -> dict[str, Any]:
        return {key: flags[key] for key in keys if flags.get(key) is not None}

    options = dict(map(_read_option, flags.get("options", ())))
    keys = {"options": options, "clock": given(*_CLOCK_FLAGS), "limits": given(*_LIMIT_FLAGS)}
    rules = {key: _read_rule(key, typed) for key, typed in given("resign", "draw").items()}
    if adjudication := rules | given("maxmoves"):
        keys["adjudication"] = adjudication
    if budget := given("budget_tokens", "budget_cost"):
        keys["budget"] = {flag.removeprefix("budget_"): value for flag, value in budget.items()}
    return cast("MatchKeys", keys | given("tolerated_faults", "sandbox"))


def client_flags(
    *address_flags: str, needs_token: bool = True, needs_address: bool = True
) -> Callable[[Command], Command]:
    """Adds the flags that say how to reach an arena."""
    address = click.option(
        *address_flags,
        "address",
        required=needs_address,
        metavar="ADDR",
        help="The arena's address, as HOST:PORT.",
    )
    token = click.option(
        "--token",
        required=needs_token,
        envvar="REFEREE_ARENA_TOKEN",
        show_envvar=True,
        metavar="T",
        help="The token from your invitation.",
    )
    ca = click.option("--ca", type=PATH, help="Trust the certificate authority in this file.")
    insecure = click.option(
        "--insecure", is_flag=True, help="Allow an arena on another machine that has no TLS."
    )
    return lambda command: address(token(ca(insecure(command))))


def arena_client(flags: dict[str, Any]) -> "ArenaClient":
    from referee.api._entrants import ArenaClient
    from referee.inputs.address import Address

    token = (flags["token"] or "").strip()
    return ArenaClient(Address.parse(flags["address"]), token, flags["ca"], flags["insecure"])


def _read_option(typed: str) -> tuple[str, object]:
    key, equals, value = typed.partition("=")
    if not equals:
        raise InputError(f"-o {typed}: write KEY=VALUE, as in -o max_turns=50")
    with located(f"-o {key[:_KEY_SHOWN]}: "):
        return key.strip(), _read_value(value.strip())


def _read_rule(flag: str, typed: str) -> dict[str, object]:
    """The settings of `--resign` or `--draw`, with commas or spaces between them."""
    rule: dict[str, object] = {}
    for setting in "=".join(part.strip() for part in typed.split("=")).replace(",", " ").split():
        key, equals, value = setting.partition("=")
        if not equals or key in rule:
            raise InputError(f"--{flag}: write each KEY=VALUE once, as in --{flag} movecount=3,score=600")
        rule[key] = _read_value(value.lower())
    return rule


def _read_value(text: str) -> object:
    """As in TOML, but text needs no quotes and a list no brackets, since a shell would remove them."""
    from referee.inputs.config_files import parse_toml

    try:
        return parse_toml(f"value = {text}")["value"]
    except InputError:
        return [_read_value(item.strip()) for item in text.strip("[]").split(",")] if "," in text else text
