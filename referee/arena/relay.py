"""Runs a bot on its entrant's machine and carries its stream to an arena, again after every break."""

import asyncio
import math
import random
import time
from collections.abc import AsyncIterator, Callable

import grpc
from google.protobuf.json_format import MessageToDict

from referee.arena.client import Line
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
    wait_s = _SHORTEST_WAIT_S
    while True:
        began = time.monotonic()
        try:
            async with line.channel() as channel, seated([seat]):
                if offence := await seat.start(10 * Clock.start_ms):
                    raise InputError(f"the bot does not start: {offence.detail}")
                say(f"Connected to {line.address}")
                cause = await _carry(channel, line.token, seat)
        except MachineError as error:
            cause = str(error)
        wait_s = (
            _SHORTEST_WAIT_S
            if time.monotonic() - began > _LONGEST_WAIT_S
            else min(2 * wait_s, _LONGEST_WAIT_S)
        )
        say(f"{cause}; trying again in about {wait_s:g} s")
        await asyncio.sleep(
            wait_s * random.uniform(0.7, 1.3)
        )  # so that a whole class does not come back at once


async def _carry(channel: grpc.aio.Channel, token: str, seat: ProcessSeat) -> str:
    assert seat.link is not None
    call = RefereeServiceStub(channel).Play(_answers(seat.link, token))
    async for message in call:
        seat.tell(
            MessageToDict(
                message, preserving_proto_field_name=True, always_print_fields_with_no_presence=True
            )
        )
    return "the arena ended the stream"


async def _answers(link: Link, token: str) -> AsyncIterator[PlayRequest]:
    yield PlayRequest(hello=referee_pb2.Hello(token=token))
    while (arrival := await link.receive(math.inf)) and isinstance(answer := arrival.message, Answer):
        yield PlayRequest(answer=referee_pb2.Answer(id=answer.id % (1 << 32), move=answer.move))
