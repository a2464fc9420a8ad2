"""The arena's gRPC service."""

import json
from collections.abc import AsyncIterator
from typing import Any

import grpc

from referee.arena.server.check_queue import POSTPONED
from referee.arena.server.refusals import RefusalError, RefusalReason, wrong_token
from referee.arena.server.services import Services
from referee.arena.server.submissions import UploadRequest
from referee.authoring.check_steps import CheckStep
from referee.inputs.errors import InputError
from referee.match.record_file import write_record
from referee.store.entrants import Entrant
from referee.store.uploads import Upload, UploadOutcome
from referee.v1 import arena_pb2 as pb
from referee.v1.arena_pb2_grpc import ArenaServiceServicer

SERVICE_NAME = pb.DESCRIPTOR.services_by_name["ArenaService"].full_name
MOST_SPECTATORS = 1000

Context = grpc.aio.ServicerContext[Any, Any]

_CODES = {
    RefusalReason.TOKEN: grpc.StatusCode.UNAUTHENTICATED,
    RefusalReason.CLOSED: grpc.StatusCode.FAILED_PRECONDITION,
    RefusalReason.LIMIT: grpc.StatusCode.RESOURCE_EXHAUSTED,
    RefusalReason.MACHINE: grpc.StatusCode.UNAVAILABLE,
}


class ArenaService(ArenaServiceServicer):
    """The gRPC methods for submitting a bot, reading standings and records, and watching live matches."""

    def __init__(self, services: Services) -> None:
        self._services = services
        self._submissions = services.submissions
        self._live_feed = services.live_feed
        self._spectators = 0

    async def GetEntrant(self, request: pb.GetEntrantRequest, context: Context) -> pb.GetEntrantResponse:
        entrant, entrants = await self._entrant(context), self._services.entrants
        public_names = entrants.bots_of(entrant)
        bots = [public_names[own] for own in entrants.submitted_bots(entrant)]
        return pb.GetEntrantResponse(entrant=self._services.names_of_team(entrant), bots=bots)

    async def Submit(
        self, requests: AsyncIterator[pb.SubmitRequest], context: Context
    ) -> AsyncIterator[pb.SubmitResponse]:
        first = pb.SubmitRequest()

        async def chunks() -> AsyncIterator[bytes]:
            async for request in requests:
                first.name = first.name or request.name
                first.public_name = first.public_name or request.public_name
                first.report_queue |= request.report_queue
                yield request.chunk

        entrant = await self._entrant(context)
        try:
            self._submissions.admit(entrant)
            received = await self._submissions.receive(entrant, chunks())
            upload = self._submissions.enqueue(
                entrant, received, UploadRequest(first.name, first.public_name)
            )
        except RefusalError as refusal:
            await context.abort(_CODES[refusal.reason], str(refusal))
        async for news in self._submissions.queue.follow(upload):
            if isinstance(news, CheckStep):
                yield pb.SubmitResponse(step=pb.SubmitResponse.Step(**news.to_json()))
            elif isinstance(news, Upload):
                if news.outcome is UploadOutcome.PENDING:
                    await context.abort(grpc.StatusCode.UNAVAILABLE, str(POSTPONED))
                verdict = pb.SubmitResponse.Verdict(**self._services.verdict(news)._asdict())
                yield pb.SubmitResponse(verdict=verdict)
            elif first.report_queue:
                yield pb.SubmitResponse(queued=news.number)

    async def Withdraw(self, request: pb.WithdrawRequest, context: Context) -> pb.WithdrawResponse:
        entrant = await self._entrant(context)
        try:
            return pb.WithdrawResponse(bot=self._submissions.withdraw(entrant, request.bot).version.bot)
        except RefusalError as refusal:
            await context.abort(_CODES[refusal.reason], str(refusal))
        except InputError as error:
            await context.abort(grpc.StatusCode.NOT_FOUND, str(error))

    async def GetStandings(
        self, request: pb.GetStandingsRequest, context: Context
    ) -> pb.GetStandingsResponse:
        entrant = self._services.entrants.entrant(_token(context))
        own = self._services.own_bots(entrant) if entrant else ()
        return pb.GetStandingsResponse(json=self._live_feed.standings(own))

    async def ListMatches(self, request: pb.ListMatchesRequest, context: Context) -> pb.ListMatchesResponse:
        names = await self._own_bots(context) if request.own else None
        if request.bot:
            names = {request.bot} if names is None else names & {request.bot}
        most, before = min(request.limit or 100, 1000), min(request.before, 1 << 62)
        final = await self._final(context) if request.of_final else None
        if request.of_final and final is None:
            return pb.ListMatchesResponse()
        results, following = await self._services.match_reader.page(names, before, most, final)
        return pb.ListMatchesResponse(
            json=[json.dumps(result.to_json()) for result in results], next=following
        )

    async def GetRecord(self, request: pb.GetRecordRequest, context: Context) -> pb.GetRecordResponse:
        own = await self._own_bots(context)
        found = await self._services.match_reader.find(request.id, own)
        if found is None or own.isdisjoint(found.record.result.bots):
            await context.abort(grpc.StatusCode.NOT_FOUND, "no finished match of your bots has that id")
        return pb.GetRecordResponse(json=write_record(found.record))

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

    async def _final(self, context: Context) -> int | None:
        """The latest final that is over, or None while the first is being played."""
        if not (self._services.latest_final or self._services.state.final_number):
            await context.abort(grpc.StatusCode.NOT_FOUND, "no final has been called")
        return self._services.latest_final

    async def _entrant(self, context: Context) -> Entrant:
        if (entrant := self._services.entrants.entrant(_token(context))) is None:
            await context.abort(grpc.StatusCode.UNAUTHENTICATED, str(wrong_token()))
        return entrant

    async def _own_bots(self, context: Context) -> set[str]:
        return self._services.own_bots(await self._entrant(context))


def _token(context: Context) -> str:
    metadata: Any = context.invocation_metadata() or ()
    return str(dict(metadata).get("authorization", "")).removeprefix("Bearer ")
