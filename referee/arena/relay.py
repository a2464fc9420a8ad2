"""Runs a bot on its entrant's machine and carries its stream to an arena, again after every break."""

import asyncio
import math
import random
from collections.abc import AsyncIterator, Callable

import grpc
from google.protobuf.json_format import MessageToDict

from referee.arena.client import Line
from referee.games.contract import Json
from referee.inputs.errors import InputError, MachineError
from referee.match.clock import Clock
from referee.players.conductor import seated
from referee.players.link import Link
from referee.players.process_seat import ProcessSeat
from referee.protocol.replies import Answer
from referee.v1 import referee_pb2
from referee.v1.referee_pb2 import PlayRequest
from referee.v1.referee_pb2_grpc import RefereeServiceStub

_SHORTEST_WAIT_S, _LONGEST_WAIT_S = 0.5, 60.0


async def relay(line: Line, seat: ProcessSeat, say: Callable[[str], None]) -> None:
    """Until it is cancelled, or the arena refuses the token."""
    wait_s = _SHORTEST_WAIT_S / 2
    while True:
        wait_s = min(2 * wait_s, _LONGEST_WAIT_S)
        try:
            async with line.aio_channel() as channel, seated([seat]):
                if offence := await seat.start(10 * Clock.start_ms):
                    raise InputError(f"the bot does not start: {offence.detail}")
                say(f"Connecting to {line.address}")
                async for message in _messages(channel, line.token, seat):
                    seat.tell(message)
                    wait_s = _SHORTEST_WAIT_S if "match_end" in message else wait_s
            cause = "the arena ended the stream"
        except MachineError as error:
            cause = str(error)
        say(f"{cause}; trying again in about {wait_s:g} s")
        await asyncio.sleep(wait_s * random.uniform(0.7, 1.3))  # or a whole class would come back at once


async def _messages(channel: grpc.aio.Channel, token: str, seat: ProcessSeat) -> AsyncIterator[Json]:
    assert seat.link is not None
    async for message in RefereeServiceStub(channel).Play(_answers(seat.link, token)):
        yield MessageToDict(
            message, preserving_proto_field_name=True, always_print_fields_with_no_presence=True
        )


async def _answers(link: Link, token: str) -> AsyncIterator[PlayRequest]:
    yield PlayRequest(hello=referee_pb2.Hello(token=token))
    while (arrival := await link.receive(math.inf)) and isinstance(answer := arrival.message, Answer):
        yield PlayRequest(answer=referee_pb2.Answer(id=answer.id % (1 << 32), move=answer.move))
