"""The bot's end of the stream."""

import io
import json
import os
import queue
import sys
from collections.abc import Callable

from referee.v1.referee_pb2 import Hello, PlayRequest, PlayResponse

Responder = Callable[[PlayResponse], PlayRequest | None]


def converse(respond: Responder) -> None:
    if os.environ.get("REFEREE_TRANSPORT") == "stdio":
        _over_stdio(respond)
    elif address := os.environ.get("REFEREE_ADDRESS"):
        _flush_each_line()
        _over_grpc(address, os.environ.get("REFEREE_TOKEN", ""), respond)
    else:
        sys.exit(
            "REFEREE_ADDRESS is not set. The referee starts bots: try `referee match epervier . random`."
        )


def _flush_each_line() -> None:
    """So that a print is logged beside its own turn."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(line_buffering=True)


def _over_stdio(respond: Responder) -> None:
    from google.protobuf.json_format import MessageToDict, Parse

    with os.fdopen(os.dup(1), "w", buffering=1) as answers:
        os.dup2(2, 1)  # whatever the bot prints goes to its log, and not among its answers
        _flush_each_line()
        print('{"hello": {}}', file=answers)
        for line in sys.stdin.buffer:
            if (reply := respond(Parse(line, PlayResponse(), ignore_unknown_fields=True))) is not None:
                answer = {"id": reply.answer.id, "move": reply.answer.move} | MessageToDict(reply.answer)
                print(json.dumps({"answer": answer}), file=answers)


def _over_grpc(address: str, token: str, respond: Responder) -> None:
    import grpc  # here, so that importing the SDK stays quick

    from referee.v1.referee_pb2_grpc import RefereeServiceStub

    outbox: queue.SimpleQueue[PlayRequest | None] = queue.SimpleQueue()
    outbox.put(PlayRequest(hello=Hello(token=token)))
    with grpc.insecure_channel(address, options=[("grpc.enable_http_proxy", 0)]) as channel:
        try:
            for message in RefereeServiceStub(channel).Play(iter(outbox.get, None)):
                if (reply := respond(message)) is not None:
                    outbox.put(reply)
        except grpc.RpcError as error:
            sys.exit(f"The referee at {address} ended the stream: {error.details()}")
        finally:
            outbox.put(None)
