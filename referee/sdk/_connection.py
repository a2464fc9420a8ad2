"""The bot's end of the stream. Each transport imports only what it needs, so that a bot starts quickly."""

import io
import os
import sys
from collections.abc import Callable
from contextlib import closing
from math import isfinite
from typing import NoReturn

from referee.v1.referee_pb2 import DESCRIPTOR, Hello, PlayRequest, PlayResponse

Responder = Callable[[PlayResponse], PlayRequest | None]

_PLAY = f"/{DESCRIPTOR.services_by_name['RefereeService'].full_name}/Play"


def converse(respond: Responder) -> None:
    if os.environ.get("REFEREE_TRANSPORT") == "stdio":
        _over_stdio(respond)
    elif address := os.environ.get("REFEREE_ADDRESS"):
        _flush_each_line()
        hello = PlayRequest(hello=Hello(token=os.environ.get("REFEREE_TOKEN", "")))
        is_local = address.startswith("unix:/") and sys.platform != "win32"
        (_over_local_grpc if is_local else _over_grpcio)(address, hello, respond)
    else:
        sys.exit(
            "REFEREE_ADDRESS is not set. The referee starts bots: try `referee match epervier . random`."
        )


def _flush_each_line() -> None:
    """So that a print is logged beside its own turn."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(line_buffering=True)


def _over_stdio(respond: Responder) -> None:
    import json

    with os.fdopen(os.dup(1), "w", buffering=1) as answers:
        os.dup2(2, 1)  # whatever the bot prints goes to its log, and not among its answers
        _flush_each_line()
        answers.write('{"hello": {}}\n')
        for line in sys.stdin.buffer:
            try:
                message = PlayResponse(**json.loads(line))
            except (ValueError, TypeError):  # it has a field of a later release
                from google.protobuf.json_format import Parse

                message = Parse(line, PlayResponse(), ignore_unknown_fields=True)
            if (reply := respond(message)) is not None:
                given = {field.name: value for field, value in reply.answer.ListFields()}
                answer = {"id": reply.answer.id, "move": reply.answer.move} | given
                answers.write(json.dumps({"answer": _with_finite_numbers(answer)}, default=list) + "\n")


def _with_finite_numbers(answer: dict[str, object]) -> dict[str, object]:
    """JSON has no number for infinity or NaN, and the referee would drop such an evaluation anyway."""
    return {key: value for key, value in answer.items() if not isinstance(value, float) or isfinite(value)}


def _over_local_grpc(address: str, hello: PlayRequest, respond: Responder) -> None:
    from referee.sdk._local_call import CallError, LocalCall

    try:
        with closing(LocalCall(address.removeprefix("unix:"), _PLAY)) as call:
            call.send(hello.SerializeToString())
            for data in call.messages():
                if (reply := respond(PlayResponse.FromString(data))) is not None:
                    call.send(reply.SerializeToString())
    except CallError as error:
        _exit(address, str(error))


def _over_grpcio(address: str, hello: PlayRequest, respond: Responder) -> None:
    import queue

    import grpc

    from referee.v1.referee_pb2_grpc import RefereeServiceStub

    outbox: queue.SimpleQueue[PlayRequest | None] = queue.SimpleQueue()
    outbox.put(hello)
    with grpc.insecure_channel(address, options=[("grpc.enable_http_proxy", 0)]) as channel:
        try:
            for message in RefereeServiceStub(channel).Play(iter(outbox.get, None)):
                if (reply := respond(message)) is not None:
                    outbox.put(reply)
        except grpc.RpcError as error:
            _exit(address, error.details())
        finally:
            outbox.put(None)


def _exit(address: str, cause: str | None) -> NoReturn:
    sys.exit(f"The referee at {address} ended the stream: {cause}")
