"""The gRPC transport's side of one bot's stream."""

import asyncio

from referee.game.contract import Json
from referee.protocol.protobuf import future_protobuf, write_protobuf
from referee.runtime.transports.connection import Connection
from referee.runtime.transports.inbox import Inbox


class GrpcConnection(Connection):
    """A connection that queues its messages, which the service sends once the bot has connected."""

    def __init__(self, inbox: Inbox) -> None:
        super().__init__(inbox)
        self.outbox: asyncio.Queue[bytes | None] = asyncio.Queue()
        """Encoded messages. None ends the stream."""

    def send(self, message: Json) -> None:
        self.outbox.put_nowait(write_protobuf(message))

    def send_with_unknown_fields(self, message: Json) -> None:
        for data in future_protobuf(message):
            self.outbox.put_nowait(data)

    def close(self) -> None:
        self.outbox.put_nowait(None)
