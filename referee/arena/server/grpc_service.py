"""The arena's gRPC service."""

import json
from collections.abc import AsyncIterator, Callable
from typing import Any, TypeVar

import grpc

from referee.arena.server.live_feed import LiveFeed
from referee.arena.server.match_reader import MatchReader
from referee.arena.server.submissions import RefusalError, RefusalReason, SubmissionResult, Submissions
from referee.match.record_file import write_record
from referee.store.entrants import Entrants
from referee.store.published_matches import PublishedMatches
from referee.v1 import arena_pb2 as pb
from referee.v1.arena_pb2_grpc import ArenaServiceServicer

SERVICE_NAME = pb.DESCRIPTOR.services_by_name["ArenaService"].full_name
MOST_SPECTATORS = 1000

Context = grpc.aio.ServicerContext[Any, Any]
T = TypeVar("T")

_CODES = {
    RefusalReason.TOKEN: grpc.StatusCode.UNAUTHENTICATED,
    RefusalReason.CLOSED: grpc.StatusCode.FAILED_PRECONDITION,
    RefusalReason.LIMIT: grpc.StatusCode.RESOURCE_EXHAUSTED,
}


class ArenaService(ArenaServiceServicer):
    """The gRPC methods for submitting a bot, reading standings and records, and watching live matches."""

    def __init__(
        self, entrants: Entrants, submissions: Submissions, live_feed: LiveFeed, match_reader: MatchReader
    ) -> None:
        self._entrants = entrants
        self._submissions = submissions
        self._live_feed = live_feed
        self._match_reader = match_reader
        self._spectators = 0

    async def Submit(
        self, requests: AsyncIterator[pb.SubmitRequest], context: Context
    ) -> AsyncIterator[pb.SubmitResponse]:
        name = ""

        async def chunks() -> AsyncIterator[bytes]:
            nonlocal name
            async for request in requests:
                name = name or request.name
                yield request.chunk

        try:
            entrant = self._submissions.admit(_token(context))
            upload = await self._submissions.receive(chunks())
            updates = self._submissions.check_upload(entrant, name, upload)
        except RefusalError as refusal:
            await context.abort(_CODES[refusal.reason], str(refusal))
        async for update in updates:
            fields: dict[str, Any] = {
                "verdict" if isinstance(update, SubmissionResult) else "step": update.to_json()
            }
            yield pb.SubmitResponse(**fields)

    async def GetStandings(
        self, request: pb.GetStandingsRequest, context: Context
    ) -> pb.GetStandingsResponse:
        return pb.GetStandingsResponse(json=self._live_feed.standings)

    async def ListMatches(self, request: pb.ListMatchesRequest, context: Context) -> pb.ListMatchesResponse:
        names = await self._own_bots(context) if request.own else None
        if request.bot:
            names = {request.bot} if names is None else names & {request.bot}
        most, before = min(request.limit or 100, 1000), min(request.before, 1 << 62)
        results, following = await self._read(
            lambda published: published.page(names, before, most), request.of_final, context
        )
        return pb.ListMatchesResponse(
            json=[json.dumps(result.to_json()) for result in results], next=following
        )

    async def GetRecord(self, request: pb.GetRecordRequest, context: Context) -> pb.GetRecordResponse:
        own = await self._own_bots(context)
        record = await self._read(
            lambda published: published.record(request.id, own), request.of_final, context
        )
        if record is None or own.isdisjoint(record.result.bots):
            await context.abort(grpc.StatusCode.NOT_FOUND, "no finished match of your bots has that id")
        return pb.GetRecordResponse(json=write_record(record))

    async def Watch(self, request: pb.WatchRequest, context: Context) -> AsyncIterator[pb.WatchResponse]:
        if self._spectators >= MOST_SPECTATORS:
            await context.abort(
                grpc.StatusCode.RESOURCE_EXHAUSTED, f"the limit is {MOST_SPECTATORS} spectators"
            )
        self._spectators += 1
        try:
            async for snapshot in self._live_feed.watch():
                yield snapshot.message
        finally:
            self._spectators -= 1

    async def _read(self, request: Callable[[PublishedMatches], T], of_final: bool, context: Context) -> T:
        if of_final and not self._match_reader.has_final:
            await context.abort(grpc.StatusCode.NOT_FOUND, "no final has been called")
        return await self._match_reader.read(request, of_final)

    async def _own_bots(self, context: Context) -> set[str]:
        if (entrant := self._entrants.entrant(_token(context))) is None:
            await context.abort(grpc.StatusCode.UNAUTHENTICATED, "the token is wrong, or was revoked")
        return set(self._entrants.bots_of(entrant).values())


def _token(context: Context) -> str:
    metadata: Any = context.invocation_metadata() or ()
    return str(dict(metadata).get("authorization", "")).removeprefix("Bearer ")
