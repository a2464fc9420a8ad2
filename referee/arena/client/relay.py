"""Runs a bot on its entrant's machine and relays its messages to an arena, reconnecting when needed."""

import asyncio
import json
import math
import random
from collections.abc import AsyncIterator, Callable

import grpc
from google.protobuf.json_format import MessageToDict

from referee.arena.client.channel import ArenaClient
from referee.build.sources import Source
from referee.game.contract import Json
from referee.inputs.errors import InputError, MachineError
from referee.match.clock import TimeControl
from referee.match.limits import Limits
from referee.protocol.replies import Answer
from referee.runtime.builder import open_builder
from referee.runtime.match_runner import stopping
from referee.runtime.seats.process_seat import ProcessSeat
from referee.runtime.transports.connection import Connection
from referee.translations.message import Message
from referee.v1 import referee_pb2
from referee.v1.arena_pb2 import GetStandingsRequest
from referee.v1.arena_pb2_grpc import ArenaServiceStub
from referee.v1.referee_pb2 import PlayRequest
from referee.v1.referee_pb2_grpc import RefereeServiceStub

_SHORTEST_WAIT_S, _LONGEST_WAIT_S = 0.5, 60.0


# The bot is the user's own, on the user's own machine, so it is not held to any limit that matters.
_NO_LIMITS = Limits(
    "off", memory_mb=1 << 24, processes=1024, file_mb=1 << 20, log_kb=0, cores=0, pause_outside_turn=False
)


async def relay_bot(source: Source, client: ArenaClient, echo: Callable[[str], None]) -> None:
    """Build the bot and keep it connected. `echo` is shown its log, and news of the connection."""
    if source.transport not in ("grpc", "stdio"):
        raise InputError(Message("engines.cannot_connect", bot=source.name))
    async with open_builder([source], _NO_LIMITS) as builder:
        seat = ProcessSeat(builder.runtime, await builder.build(source), _NO_LIMITS, echo)
        await _relay(client, source, seat, lambda news: echo(news + "\n"))


async def _relay(client: ArenaClient, source: Source, seat: ProcessSeat, say: Callable[[str], None]) -> None:
    """Relay messages until the task is cancelled or the arena refuses the token."""
    wait_s = _SHORTEST_WAIT_S / 2
    while True:
        wait_s = min(2 * wait_s, _LONGEST_WAIT_S)
        try:
            async with client.aio_channel() as channel, stopping([seat]):
                standings = await ArenaServiceStub(channel).GetStandings(GetStandingsRequest())
                source.check_plays(json.loads(standings.json)["game"])
                if violation := await seat.start(10 * TimeControl.start_ms):
                    raise InputError(f"the bot does not start: {violation.detail}")
                say(f"Connecting to {client.address}")
                async for message in _messages(channel, client.token, seat):
                    if "match_start" in message:  # the arena has never seen this bot's manifest
                        message["match_start"]["parameters"] = dict(seat.parameters)
                    seat.tell(message)
                    wait_s = _SHORTEST_WAIT_S if "match_end" in message else wait_s
            cause = "the arena ended the stream"
        except MachineError as error:
            cause = str(error)
        say(f"{cause}; trying again in about {wait_s:g} s")
        # The wait is randomised, so that a whole class does not reconnect at the same moment.
        await asyncio.sleep(wait_s * random.uniform(0.7, 1.3))


async def _messages(channel: grpc.aio.Channel, token: str, seat: ProcessSeat) -> AsyncIterator[Json]:
    assert seat.connection is not None
    hello = referee_pb2.Hello(token=token, unread_fields=sorted(seat.unread_fields))
    async for message in RefereeServiceStub(channel).Play(_answers(seat.connection, hello)):
        yield MessageToDict(
            message, preserving_proto_field_name=True, always_print_fields_with_no_presence=True
        )


async def _answers(connection: Connection, hello: referee_pb2.Hello) -> AsyncIterator[PlayRequest]:
    yield PlayRequest(hello=hello)
    while (received := await connection.inbox.receive(math.inf)) and isinstance(
        answer := received.message, Answer
    ):
        annotation = answer.annotation.to_json() if answer.annotation else {}
        yield PlayRequest(answer=referee_pb2.Answer(id=answer.id % (1 << 32), move=answer.move, **annotation))
