"""`referee new`, `referee check` and `referee rerun`: a bot author's tools."""

from pathlib import Path
from typing import TYPE_CHECKING, Any, TextIO

import click

from referee.cli.terms import clock_flags, read_terms, traffic_flag, warn_of_sandbox
from referee.inputs.errors import InputError

if TYPE_CHECKING:
    from referee.match.record import Result


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@click.option(
    "-l", "--language", default="python", metavar="L", help="python, javascript, go, cpp, rust or java."
)
def new(folder: Path, language: str) -> None:
    """Start a bot from a starter kit."""
    import shlex

    from referee.players.kits import copy_kit

    copy_kit(language, folder)
    bot = shlex.quote(str(folder) if len(folder.parts) != 1 else f"./{folder}")
    click.echo(f"A bot is in {folder}. Next:\n  referee check {bot}\n  referee match epervier {bot} greedy")


@click.command()
@click.argument("bot")
@clock_flags
def check(bot: str, **flags: Any) -> int:
    """Test BOT against the protocol. Exits with 1 if a step fails."""
    from referee.cli.running import until_interrupted
    from referee.players.building.build import Builder, origins
    from referee.players.building.sources import named_source
    from referee.players.check import Check
    from referee.players.host import Host
    from referee.report.checks import describe_step

    source = named_source(bot)
    terms = read_terms(source.manifest.games[0], None, flags)
    warn_of_sandbox(terms)

    async def run() -> bool:
        async with Host(origins([source])) as host:
            trial, number = Check(Builder(host, terms.limits), source, terms.clock), 0
            async for step in trial.steps():
                click.echo(describe_step(number := number + 1, step))
            return trial.program is not None

    passed = until_interrupted(run())
    click.echo("The bot is ready to play." if passed else "The bot failed the check.")
    return 0 if passed else 1


@click.command()
@click.argument("path", type=click.Path(path_type=Path))
@click.argument("match_id", required=False, metavar="[ID]")
@click.option("--bot", required=True, metavar="BOT", help="The bot to feed, or manual to start it by hand.")
@click.option("--seat", type=int, metavar="N", help="[default: that bot's, or the first that faulted]")
@traffic_flag
def rerun(path: Path, match_id: str | None, bot: str, seat: int | None, traffic: TextIO | None) -> int:
    """Feed one seat's messages from a stored match to a bot again, with no clock.

    PATH is a record, or a results folder followed by a match's ID. Exits with 1 if the bot faults.
    """
    from referee.cli.records import load_record
    from referee.cli.running import echo_log, until_interrupted
    from referee.cli.seating import read_players
    from referee.match.faults import Offence
    from referee.players import rerun as feeding
    from referee.report.text import printable
    from referee.tournament.single import Single

    record = load_record(path, match_id)
    (player,) = read_players([bot])
    number = _seat(record.result, seat, player.name)
    warn_of_sandbox(record.fixture.terms)

    async def run() -> int:
        async with Single(record.fixture.terms, traffic, echo_log).seats({number: player}) as (
            _,
            seats,
            _,
        ):
            differences = 0
            async for news in feeding.rerun(record, number, seats[0]):
                if isinstance(news, Offence):
                    click.echo(printable(f"Seat {number} faults, {news.reason}: {news.detail}"))
                    return 1
                differences += 1
                click.echo(f"Step {news.step}: it answers {news.answered}; the record has {news.recorded}")
        click.echo(f"Seat {number} answered every turn" + ("." if differences else " as in the record."))
        return 0

    return until_interrupted(run())


def _seat(result: "Result", given: int | None, name: str) -> int:
    seats = dict(enumerate(result.bots, 1))
    faulted = [fault.seat for fault in result.faults]
    named = [seat for seat in (*faulted, *seats) if seats[seat] == name]
    number = next(iter(named + faulted), None) if given is None else given
    if number is None or number not in seats:
        raise InputError("--seat: give one of " + ", ".join(f"{seat} ({bot})" for seat, bot in seats.items()))
    return number
