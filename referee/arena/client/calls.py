"""The calls that an entrant can make to an arena: submit a bot, fetch the standings, download records."""

from collections.abc import Callable, Sequence
from itertools import count
from pathlib import Path

import grpc

from referee.arena.client.channel import ArenaClient
from referee.authoring.check_steps import CheckStep
from referee.build.archives import zip_folder
from referee.build.sources import named_source
from referee.inputs.errors import InputError
from referee.inputs.json_files import parse_json
from referee.report.files import write_text
from referee.v1.arena_pb2 import (
    GetEntrantRequest,
    GetRecordRequest,
    GetStandingsRequest,
    ListMatchesRequest,
    SubmitRequest,
    SubmitResponse,
    WithdrawRequest,
)
from referee.v1.arena_pb2_grpc import ArenaServiceStub

_CHUNK_BYTES = 1 << 18
_CALL_S = 120
_PAGE_SIZE = 1000


def submit_bot(
    client: ArenaClient,
    typed: str,
    public_name: str,
    on_owner: Callable[[str, Sequence[str]], None],
    on_step: Callable[[int, CheckStep], None],
    on_queued: Callable[[int], None],
) -> SubmitResponse.Verdict | None:
    """Upload a bot and follow its check. Returns None if it is refused.

    `on_owner` is given the token's owner and their bots before anything is sent, and may raise to stop there.
    """
    source = named_source(typed)
    if source.folder is None or source.is_variant or source.limits.typed():
        raise InputError(f"{typed}: only a folder or a zip can be submitted, as its bot.toml describes it")
    data = zip_folder(source.folder)
    chunks = (data[start : start + _CHUNK_BYTES] for start in range(0, len(data), _CHUNK_BYTES))
    parts = (
        SubmitRequest(name=source.name, public_name=public_name, report_queue=True, chunk=chunk)
        for chunk in chunks
    )
    with client.channel() as channel:
        arena, numbers = ArenaServiceStub(channel), count(1)
        try:
            owner = arena.GetEntrant(GetEntrantRequest(), metadata=client.metadata, timeout=_CALL_S)
            on_owner(owner.entrant, owner.bots)
        except grpc.RpcError as error:
            if error.code() is not grpc.StatusCode.UNIMPLEMENTED:  # an arena of release 0.2.0 cannot tell
                raise
        for update in arena.Submit(parts, metadata=client.metadata):
            if update.HasField("queued"):
                on_queued(update.queued)
            elif update.HasField("step"):
                step = update.step
                on_step(next(numbers), CheckStep(step.name, step.problem, step.cause, step.stderr))
            elif update.verdict.accepted:
                return update.verdict
    return None


def withdraw_bot(client: ArenaClient, bot: str) -> str:
    """Returns the name that the bot played under."""
    with client.channel() as channel:
        request = WithdrawRequest(bot=bot)
        return ArenaServiceStub(channel).Withdraw(request, metadata=client.metadata, timeout=_CALL_S).bot


def fetch_standings(client: ArenaClient) -> str:
    """The arena's standings, in the shape of `results.json`."""
    with client.channel() as channel:
        request = GetStandingsRequest()
        return ArenaServiceStub(channel).GetStandings(request, metadata=client.metadata, timeout=_CALL_S).json


def download_records(client: ArenaClient, out: Path, most: int, of_final: bool) -> int:
    """Save the records of the entrant's latest matches. Returns how many there were."""
    fetched, before = 0, 0
    with client.channel() as channel:
        arena = ArenaServiceStub(channel)
        while fetched < most:
            limit = min(most - fetched, _PAGE_SIZE)
            listing = ListMatchesRequest(own=True, limit=limit, before=before, of_final=of_final)
            page = arena.ListMatches(listing, metadata=client.metadata, timeout=_CALL_S)
            for result in page.json:
                # The id becomes a file's name, so it must be nothing but hex digits.
                match_id = bytes.fromhex(parse_json(result)["id"]).hex()
                request = GetRecordRequest(id=match_id, of_final=of_final)
                record = arena.GetRecord(request, metadata=client.metadata, timeout=_CALL_S)
                write_text(out / f"{match_id}.json", record.json)
            fetched += len(page.json)
            if not (before := page.next):
                break
    return fetched
