"""The bot's end of the stream."""

import os
import queue
import sys
from collections.abc import Callable

from referee.v1.referee_pb2 import Hello, PlayRequest, PlayResponse

Responder = Callable[[PlayResponse], PlayRequest | None]


def converse(respond: Responder) -> None:
    address = os.environ.get("REFEREE_ADDRESS")
    if not address:
        sys.exit(
            "REFEREE_ADDRESS is not set. The referee starts bots: try `referee match epervier . random`."
        )
    _over_grpc(address, os.environ.get("REFEREE_TOKEN", ""), respond)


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
