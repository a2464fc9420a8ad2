"""The players named on a command line."""

from collections.abc import Iterable

import click

from referee.inputs.errors import Problems
from referee.inputs.values import fold
from referee.players.building.sources import named_source
from referee.players.host import Host
from referee.players.other_seats import ManualSeat
from referee.tournament.single import Guest, Player


def _manual_seat(host: Host, number: int) -> ManualSeat:
    def invite(address: str, token: str) -> None:
        click.echo(f"Seat {number} waits for a gRPC bot started with:", err=True)
        click.echo(f"  REFEREE_ADDRESS={address} REFEREE_TOKEN={token}", err=True)

    return ManualSeat(host, invite)


MANUAL = Guest("manual", _manual_seat)


def read_players(bots: Iterable[str]) -> list[Player]:
    problems = Problems()
    players: list[Player] = []
    for typed in bots:
        with problems.at(""):
            players.append(MANUAL if fold(typed) == MANUAL.name else named_source(typed))
    problems.raise_any()
    return players
