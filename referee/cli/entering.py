"""`referee submit`, `standings`, `download` and `connect`: an entrant's commands."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from referee.cli.terms import C
from referee.inputs.errors import InputError

if TYPE_CHECKING:
    from referee.arena.client import Line

_CHUNK_BYTES = 1 << 18
_CALL_S = 120


def _line_flags(*names: str, needs_token: bool = True) -> Callable[[C], C]:
    address = click.option(*names, "address", required=True, metavar="ADDR", help="The arena, as HOST:PORT.")
    token = click.option(
        "--token",
        required=needs_token,
        envvar="REFEREE_ARENA_TOKEN",
        show_envvar=True,
        metavar="T",
        help="Your invitation's.",
    )
    ca = click.option("--ca", type=click.Path(path_type=Path), help="Trust this certificate authority.")
    insecure = click.option(
        "--insecure", is_flag=True, help="Allow an arena beyond loopback that has no TLS."
    )
    return lambda command: address(token(ca(insecure(command))))


def _line(flags: dict[str, Any]) -> "Line":
    from referee.arena.client import Line
    from referee.arena.tls import Address

    return Line(
        Address.parse(flags["address"]), (flags["token"] or "").strip(), flags["ca"], flags["insecure"]
    )


@click.command()
@click.argument("folder", metavar="DIR")
@_line_flags("--to")
def submit(folder: str, **flags: Any) -> int:
    """Enter a bot in an arena, or a new version of it. Exits with 1 if it fails the arena's check."""
    from referee.players.building.archives import zip_folder
    from referee.players.building.sources import named_source
    from referee.players.check import CheckStep
    from referee.report.checks import describe_step
    from referee.report.text import printable
    from referee.v1.arena_pb2 import SubmitRequest
    from referee.v1.arena_pb2_grpc import ArenaServiceStub

    source, line = named_source(folder), _line(flags)
    if source.folder is None or source.args or source.env:
        raise InputError(f"{folder}: only a folder or a zip can be submitted, as its bot.toml describes it")
    data = zip_folder(source.folder)
    parts = (
        SubmitRequest(name=source.name, chunk=data[at : at + _CHUNK_BYTES])
        for at in range(0, len(data), _CHUNK_BYTES)
    )

    with line.channel() as channel:
        for number, news in enumerate(ArenaServiceStub(channel).Submit(parts, metadata=line.metadata), 1):
            if news.HasField("step"):
                click.echo(
                    describe_step(number, CheckStep(*(getattr(news.step, key) for key in CheckStep._fields)))
                )
            elif news.verdict.accepted:
                click.echo(
                    printable(f"Accepted: {news.verdict.bot} plays as version {news.verdict.version}.")
                )
                return 0
    click.echo("Refused. Any previous version plays on.")
    return 1


@click.command()
@_line_flags("--from", needs_token=False)
@click.option("--json", "as_json", is_flag=True, help="Print it shaped like results.json.")
def standings(as_json: bool, **flags: Any) -> None:
    """Show an arena's table. A token is needed only to vouch for the arena's own certificate."""
    from referee.report.document import Results
    from referee.report.terminal import plain_console
    from referee.report.terminal_standings import show_standings
    from referee.v1.arena_pb2 import GetStandingsRequest
    from referee.v1.arena_pb2_grpc import ArenaServiceStub

    with _line(flags).channel() as channel:
        text = ArenaServiceStub(channel).GetStandings(GetStandingsRequest(), timeout=_CALL_S).json
    if as_json:
        click.echo(text, nl=False)
    else:
        show_standings(plain_console(), Results.model_validate_json(text))


@click.command()
@_line_flags("--from")
@click.option("--out", type=click.Path(file_okay=False, path_type=Path), default="records", show_default=True)
@click.option(
    "--last", type=click.IntRange(1), default=50, show_default=True, metavar="N", help="How many matches."
)
@click.option("--final", is_flag=True, help="Those of the final, once it is over, instead of the ladder's.")
def download(out: Path, last: int, final: bool, **flags: Any) -> None:
    """Fetch the records of your bots' latest matches, with your bots' logs."""
    import json

    from referee.report.files import write_text
    from referee.report.text import count
    from referee.v1.arena_pb2 import GetRecordRequest, ListMatchesRequest
    from referee.v1.arena_pb2_grpc import ArenaServiceStub

    line, fetched, before = _line(flags), 0, 0
    with line.channel() as channel:
        arena = ArenaServiceStub(channel)
        while fetched < last:
            request = ListMatchesRequest(
                own=True, limit=min(last - fetched, 1000), before=before, of_final=final
            )
            page = arena.ListMatches(request, metadata=line.metadata, timeout=_CALL_S)
            for match_id in (bytes.fromhex(json.loads(result)["id"]).hex() for result in page.json):
                record = arena.GetRecord(
                    GetRecordRequest(id=match_id, of_final=final), metadata=line.metadata, timeout=_CALL_S
                )
                write_text(out / f"{match_id}.json", record.json)
            fetched += len(page.json)
            if not (before := page.next):
                break
    click.echo(f"{count(fetched, 'record')} in {out}")


@click.command()
@click.argument("bot")
@_line_flags("--to")
def connect(bot: str, **flags: Any) -> None:
    """Run BOT on this machine and play it in an arena, for as long as this command runs."""
    from referee.arena.relay import relay
    from referee.cli.running import echo_log, until_interrupted
    from referee.match.limits import Limits
    from referee.players.building.build import Builder
    from referee.players.building.sources import named_source
    from referee.players.host import Host
    from referee.players.process_seat import ProcessSeat

    source, line = named_source(bot), _line(flags)
    limits = Limits(
        "off", memory_mb=1 << 24, processes=1024, file_mb=1 << 20, log_kb=0
    )  # it is the user's own

    async def run() -> None:
        async with Host() as host:
            seat = ProcessSeat(host, await Builder(host, limits).build(source), limits, echo_log)
            await relay(line, seat, lambda text: echo_log(text + "\n"))

    until_interrupted(run())
