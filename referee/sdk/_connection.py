"""The bot's end of the stream. Each transport imports only what it needs, so that a bot starts quickly."""

import io
import os
import sys
from collections.abc import Callable
from math import isfinite

from referee.v1.referee_pb2 import Hello, PlayRequest, PlayResponse

Responder = Callable[[PlayResponse], PlayRequest | None]


def converse(unread_fields: list[str], respond: Responder) -> None:
    if os.environ.get("REFEREE_TRANSPORT") == "stdio":
        _over_stdio(unread_fields, respond)
    elif address := os.environ.get("REFEREE_ADDRESS"):
        _flush_each_line()
        _over_grpc(address, unread_fields, respond)
    else:
        sys.exit(
            "REFEREE_ADDRESS is not set. The referee starts bots: try `referee match epervier . random`."
        )


def _flush_each_line() -> None:
    """So that a print is logged beside its own turn."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(line_buffering=True)


def _over_stdio(unread_fields: list[str], respond: Responder) -> None:
    import json

    with os.fdopen(os.dup(1), "w", buffering=1) as answers:
        os.dup2(2, 1)  # whatever the bot prints goes to its log, and not among its answers
        _flush_each_line()
        hello = {"unread_fields": unread_fields} if unread_fields else {}
        answers.write(json.dumps({"hello": hello}) + "\n")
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


def _over_grpc(address: str, unread_fields: list[str], respond: Responder) -> None:
    import queue

    import grpc

    from referee.v1.referee_pb2_grpc import RefereeServiceStub

    outbox: queue.SimpleQueue[PlayRequest | None] = queue.SimpleQueue()
    hello = Hello(token=os.environ.get("REFEREE_TOKEN", ""), unread_fields=unread_fields)
    outbox.put(PlayRequest(hello=hello))
    with grpc.insecure_channel(address, options=[("grpc.enable_http_proxy", 0)]) as channel:
        try:
            for message in RefereeServiceStub(channel).Play(iter(outbox.get, None)):
                if (reply := respond(message)) is not None:
                    outbox.put(reply)
        except grpc.RpcError as error:
            sys.exit(f"The referee at {address} ended the stream: {error.details()}")
        finally:
            outbox.put(None)
