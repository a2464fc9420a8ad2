"""The players named on a command line."""

from collections.abc import Iterable

import click

from referee.inputs.errors import Problems
from referee.inputs.values import fold
from referee.players.building.sources import Source, named_source
from referee.tournament.single import MANUAL


def read_players(bots: Iterable[str]) -> list[Source | None]:
    """None stands for a bot that its author starts by hand."""
    problems = Problems()
    players = []
    for typed in bots:
        with problems.at(""):
            players.append(None if fold(typed) == MANUAL else named_source(typed))
    problems.raise_any()
    return players


def invite(seat: int, address: str, token: str) -> None:
    click.echo(f"Seat {seat} waits for a gRPC bot started with:", err=True)
    click.echo(f"  REFEREE_ADDRESS={address} REFEREE_TOKEN={token}", err=True)
